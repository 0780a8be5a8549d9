crossplane: 1
digest: 04c7d96ff089f04a
xrs:
  XApp/v1-detail-changed:
    connection:
      keys: [listener]
      written: [listener]
    outcome: synced
