crossplane: 2
digest: 18570e2b8ab0512b
xrs:
  XApp/detail-secret-asked-for:
    connection:
      keys: [hostname]
      written: [hostname]
    outcome: synced
