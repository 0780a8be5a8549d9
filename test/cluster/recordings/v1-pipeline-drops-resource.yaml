crossplane: 1
digest: eb9c68d061d65da7
xrs:
  App/team/v1-pipeline-drops-resource:
    deleted: [bucket]
    outcome: synced
    updated:
      database: [spec.forProvider.zone]
