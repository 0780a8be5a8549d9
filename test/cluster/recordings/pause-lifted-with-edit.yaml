crossplane: 2
digest: 846f6c77b55830bd
xrs:
  XApp/pause-lifted-with-edit:
    deleted: [bucket]
    outcome: synced
    updated:
      database: [spec.forProvider.size]
