crossplane: 2
digest: 8975f533b70a021a
xrs:
  App/team/detail-value-changed:
    connection:
      keys: [hostname]
      written: [hostname]
    outcome: synced
