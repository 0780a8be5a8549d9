crossplane: 2
digest: 29a0b9945c9dcd6b
xrs:
  XApp/nested-grows-under-gate:
    created: [bucket, inner/bucket]
    deleted: [bucket]
    outcome: synced
