crossplane: 2
digest: 9395aaeb4911be8c
xrs:
  XApp/team/xr-gone:
    deleted: [bucket, database]
    outcome: deleted
