crossplane: 2
digest: 4e52c5225a4df157
xrs:
  XApp/seed-59:
    created: [beta]
    deleted: [beta-0, beta-1]
    outcome: synced
