crossplane: 2
digest: 957cf3aea3e6d59e
xrs:
  XApp/team/observed-drifted:
    deleted: [bucket]
    outcome: synced
    updated:
      database: [spec.forProvider.size]
