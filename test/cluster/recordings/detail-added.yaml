crossplane: 2
digest: d6f483c78b5ffe21
xrs:
  XApp/detail-added:
    connection:
      keys: [hostname, listener]
      written: [listener]
    outcome: synced
