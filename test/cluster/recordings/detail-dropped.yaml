crossplane: 2
digest: 51b5a0b8f31313bf
xrs:
  XApp/detail-dropped:
    connection:
      keys: [hostname, password]
    outcome: synced
