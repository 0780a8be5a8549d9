crossplane: 2
digest: 6780855e242bd2d5
xrs:
  XApp/seed-53:
    outcome: synced
    updated:
      beta: [spec.forProvider.host]
