crossplane: 2
digest: 7fbc2107c309bf1f
xrs:
  XApp/team/seed-43:
    created: [gamma]
    deleted: [beta]
    outcome: synced
