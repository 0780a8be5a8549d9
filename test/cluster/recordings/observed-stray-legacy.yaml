crossplane: 2
digest: aca2c74c6ceb755f
xrs:
  XApp/observed-stray-legacy:
    deleted: [archive]
    outcome: synced
    updated:
      database: [spec.forProvider.size]
