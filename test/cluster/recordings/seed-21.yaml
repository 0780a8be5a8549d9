crossplane: 2
digest: c057324c844c10db
xrs:
  App/team/seed-21:
    deleted: [delta]
    outcome: synced
