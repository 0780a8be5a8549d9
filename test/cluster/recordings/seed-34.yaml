crossplane: 2
digest: 9c40218d08d6414c
xrs:
  XApp/team/seed-34:
    created: [part, part/alpha]
    deleted: [alpha, gamma]
    outcome: synced
