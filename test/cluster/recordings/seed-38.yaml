crossplane: 2
digest: 6e903774806f657c
xrs:
  XApp/team/seed-38:
    outcome: synced
    updated:
      beta: [spec.forProvider.host]
