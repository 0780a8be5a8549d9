crossplane: 2
digest: 263c38f55a216713
xrs:
  XApp/nested-xr-dropped:
    deleted: [inner, inner/bucket, inner/database]
    outcome: synced
