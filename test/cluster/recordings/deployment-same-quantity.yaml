crossplane: 2
digest: 1fb9722f45a3a1b8
xrs:
  XApp/team/deployment-same-quantity:
    outcome: synced
