crossplane: 2
digest: fa7c2ee211804b5b
xrs:
  App/team/external-name-of-claim:
    outcome: synced
    updated:
      database: [spec.forProvider.size]
