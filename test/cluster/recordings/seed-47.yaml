crossplane: 2
digest: 9cdc81cc6070b101
xrs:
  XApp/team/seed-47:
    created: [alpha]
    deleted: [alpha-0, alpha-1]
    outcome: synced
