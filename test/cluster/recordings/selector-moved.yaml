crossplane: 2
digest: 4fbd88312c1d2c84
xrs:
  XApp/team/selector-moved:
    outcome: synced
