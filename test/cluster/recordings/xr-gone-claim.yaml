crossplane: 2
digest: 87099e044695fd79
xrs:
  App/team/xr-gone-claim:
    deleted: [bucket, database]
    outcome: deleted
