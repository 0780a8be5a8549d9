crossplane: 2
digest: d5edd6d3cfd2d3a5
xrs:
  XApp/team/seed-23:
    abandoned: [beta]
    created: [beta]
    deleted: [gamma]
    outcome: synced
