crossplane: 1
digest: c19646b3673f2e94
xrs:
  XApp/v1-value-changed:
    outcome: synced
    updated:
      database: [spec.forProvider.size]
