crossplane: 2
digest: 6596bd321421f991
xrs:
  XApp/random-password:
    outcome: restless
