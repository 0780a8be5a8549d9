crossplane: 2
digest: 44f630465d9f280e
xrs:
  XApp/seed-57:
    outcome: synced
    updated:
      gamma: [spec.forProvider.zone]
