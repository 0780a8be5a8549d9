crossplane: 2
digest: fb9f4fbec7e8da4c
xrs:
  App/team/pause-lifted-claim:
    deleted: [bucket]
    outcome: synced
