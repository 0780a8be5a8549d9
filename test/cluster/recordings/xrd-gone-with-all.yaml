crossplane: 2
digest: 6f00f7fd71b81eca
xrs:
  XApp/xrd-gone-with-all:
    deleted: [bucket, database]
    outcome: deleted
