crossplane: 2
digest: d8c5e23808139c9e
xrs:
  App/team/seed-11:
    outcome: synced
