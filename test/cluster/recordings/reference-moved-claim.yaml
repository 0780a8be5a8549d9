crossplane: 2
digest: 981b6c55d37d9810
xrs:
  App/team/reference-moved-claim:
    deleted: [bucket]
    outcome: synced
