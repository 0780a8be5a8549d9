crossplane: 2
digest: 2c606c94b59126e6
xrs:
  App/team/xrd-gone-claim:
    deleted: [bucket, database]
    outcome: deleted
