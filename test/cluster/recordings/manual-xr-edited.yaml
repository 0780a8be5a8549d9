crossplane: 2
digest: 907e2e3093ab625e
xrs:
  XApp/team/manual-xr-edited:
    outcome: synced
    updated:
      database: [spec.forProvider.size]
