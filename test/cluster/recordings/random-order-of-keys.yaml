crossplane: 2
digest: db96378144a457dd
xrs:
  XApp/team/random-order-of-keys:
    outcome: restless
