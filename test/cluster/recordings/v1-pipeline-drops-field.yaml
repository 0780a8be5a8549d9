crossplane: 1
digest: b2e270e5f9d2b57f
xrs:
  XApp/v1-pipeline-drops-field:
    outcome: synced
    updated:
      database: [spec.forProvider.zone]
