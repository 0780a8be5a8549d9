crossplane: 2
digest: 18ddce0a1154e58e
xrs:
  XApp/seed-13:
    deleted: [part, part/alpha, part/beta]
    outcome: synced
