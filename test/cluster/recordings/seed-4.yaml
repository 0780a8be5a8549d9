crossplane: 2
digest: 442b8072e77a7619
xrs:
  XApp/seed-4:
    outcome: synced
    updated:
      alpha: [spec.forProvider.host]
