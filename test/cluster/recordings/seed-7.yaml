crossplane: 2
digest: f750fd23ce12da4d
xrs:
  App/team/seed-7:
    created: [part, part/alpha-0]
    deleted: [alpha, gamma]
    outcome: synced
