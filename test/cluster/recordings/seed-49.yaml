crossplane: 2
digest: 93942ddc21a84f75
xrs:
  XApp/seed-49:
    deleted: [gamma]
    outcome: synced
