crossplane: 1
digest: ba9552971c02118f
xrs:
  App/team/v1-entry-dropped:
    deleted: [bucket]
    outcome: synced
