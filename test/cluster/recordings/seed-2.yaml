crossplane: 2
digest: 5e082b44ec5af3a0
xrs:
  XApp/seed-2:
    created: [gamma]
    outcome: synced
    updated:
      beta: [spec.forProvider.zone]
