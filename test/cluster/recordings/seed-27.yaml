crossplane: 2
digest: 7729c64aa2e0f7a7
xrs:
  XApp/team/seed-27:
    created: [epsilon-0]
    deleted: [alpha-0]
    outcome: synced
