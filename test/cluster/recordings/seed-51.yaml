crossplane: 2
digest: 0563e44d30e983ca
xrs:
  XApp/seed-51:
    created: [gamma]
    deleted: [alpha-0, beta]
    outcome: synced
