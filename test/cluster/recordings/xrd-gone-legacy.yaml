crossplane: 2
digest: df8ba4896e5f871b
xrs:
  XApp/xrd-gone-legacy:
    deleted: [bucket, database]
    outcome: deleted
