crossplane: 2
digest: ef39a53d235b38f5
xrs:
  XApp/team/pin-kept:
    outcome: synced
