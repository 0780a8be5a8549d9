crossplane: 2
digest: 4243181d5d7f7f0a
xrs:
  XApp/team/manual-without-name:
    outcome: synced
