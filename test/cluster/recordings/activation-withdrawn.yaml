crossplane: 2
digest: bb06d0df1d196b7c
xrs:
  XApp/team/activation-withdrawn:
    outcome: synced
