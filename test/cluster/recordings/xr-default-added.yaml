crossplane: 2
digest: 2cfe6fcbbe0a0a6c
xrs:
  XApp/team/xr-default-added:
    outcome: synced
    updated:
      database: [spec.forProvider.region]
