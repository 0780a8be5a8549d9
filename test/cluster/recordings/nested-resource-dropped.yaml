crossplane: 2
digest: a6a8494f5860c4d8
xrs:
  XApp/nested-resource-dropped:
    deleted: [inner/bucket]
    outcome: synced
