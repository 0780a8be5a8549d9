crossplane: 2
digest: dac5716fab2c258a
xrs:
  XApp/detail-filter-widened:
    connection:
      keys: [hostname, password]
      written: [password]
    outcome: synced
