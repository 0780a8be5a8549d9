crossplane: 2
digest: c0e87a12db8472c2
xrs:
  App/team/seed-22:
    created: [alpha]
    outcome: synced
