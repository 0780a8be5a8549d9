crossplane: 2
digest: 16ad7e39c5c96439
xrs:
  XApp/xr-renamed:
    deleted: [bucket, database]
    outcome: deleted
  XApp/xr-renamed-new:
    created: [bucket, database]
    outcome: synced
