crossplane: 2
digest: e98c39b8acf7b165
xrs:
  XApp/seed-58:
    outcome: synced
