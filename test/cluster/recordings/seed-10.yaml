crossplane: 2
digest: f00e4bff3d9cbe4f
xrs:
  XApp/seed-10:
    created: [gamma]
    outcome: synced
