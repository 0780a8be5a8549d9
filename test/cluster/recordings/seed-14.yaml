crossplane: 2
digest: c910736fc8f4cd64
xrs:
  App/team/seed-14:
    created: [epsilon]
    outcome: synced
