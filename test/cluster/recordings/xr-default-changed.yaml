crossplane: 2
digest: 75e8e4eb0ba5a946
xrs:
  XApp/team/xr-default-changed:
    outcome: synced
