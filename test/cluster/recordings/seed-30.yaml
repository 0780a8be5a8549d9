crossplane: 2
digest: 8d011368472f738f
xrs:
  App/team/seed-30:
    outcome: synced
    updated:
      delta: [spec.forProvider.zone]
