crossplane: 2
digest: df122533356ce587
xrs:
  XApp/team/random-but-kept:
    outcome: synced
    updated:
      database: [spec.forProvider.password]
