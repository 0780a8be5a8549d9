crossplane: 2
digest: 91cebf090152ee58
xrs:
  XApp/seed-42:
    created: [epsilon]
    outcome: synced
    updated:
      gamma: [spec.forProvider.zone]
