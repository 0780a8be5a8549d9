crossplane: 2
digest: 6da12d83b280b65f
xrs:
  App/team/seed-6:
    outcome: synced
    updated:
      gamma: [metadata.labels.colour]
