crossplane: 2
digest: 23c9a3887e6e6266
xrs:
  XApp/team/seed-32:
    created: [epsilon]
    outcome: synced
