crossplane: 2
digest: 9a152cbe2f873b7f
xrs:
  XApp/detail-filter-narrowed:
    connection:
      keys: [hostname, password]
    outcome: synced
