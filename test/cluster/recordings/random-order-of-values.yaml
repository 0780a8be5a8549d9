crossplane: 2
digest: f28620d19abaf28a
xrs:
  XApp/random-order-of-values:
    outcome: restless
