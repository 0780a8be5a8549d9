crossplane: 1
digest: a9bfc60b6550e5ae
xrs:
  XApp/v1-merge-keeps-live-value:
    outcome: synced
