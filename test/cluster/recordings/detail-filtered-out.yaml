crossplane: 2
digest: 33139cb30fb37b45
xrs:
  XApp/detail-filtered-out:
    connection:
      keys: [hostname]
    outcome: synced
