crossplane: 2
digest: 0966ed807b77591d
xrs:
  XApp/team/seed-9:
    created: [epsilon-0]
    outcome: synced
