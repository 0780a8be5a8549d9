crossplane: 2
digest: f5480fd9d85fd85d
xrs:
  XApp/detail-encoded-twice:
    connection:
      keys: [password]
      written: [password]
    outcome: synced
