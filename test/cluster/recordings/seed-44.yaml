crossplane: 2
digest: f420532496a8665f
xrs:
  XApp/seed-44:
    created: [delta]
    deleted: [beta]
    outcome: synced
