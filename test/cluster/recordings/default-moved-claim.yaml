crossplane: 2
digest: 8eadec10f3160511
xrs:
  App/team/default-moved-claim:
    outcome: synced
    updated:
      database: [spec.forProvider.zone]
