crossplane: 2
digest: ae6954fb16cdc625
xrs:
  XApp/detail-source-swapped:
    connection:
      keys: [login]
      written: [login]
    outcome: synced
