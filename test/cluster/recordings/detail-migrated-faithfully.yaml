crossplane: 2
digest: 3a7edebbaecdb236
xrs:
  XApp/detail-migrated-faithfully:
    connection:
      keys: [password]
    outcome: synced
