crossplane: 2
digest: dd237fd952d32342
xrs:
  XApp/xrd-gone-cluster:
    deleted: [bucket, database]
    outcome: deleted
