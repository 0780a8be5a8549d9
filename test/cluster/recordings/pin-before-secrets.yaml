crossplane: 2
digest: 20d48cc9b2209563
xrs:
  XApp/team/pin-before-secrets:
    outcome: synced
