crossplane: 2
digest: 4d8bc32b5dfc63ec
xrs:
  XApp/seed-50:
    outcome: synced
    updated:
      delta: [spec.forProvider.host]
