crossplane: 1
digest: c93e358288e4e29d
xrs:
  XApp/v1-merge-appends-to-live:
    outcome: synced
    updated:
      database: [spec.forProvider.zones]
