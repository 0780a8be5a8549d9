crossplane: 2
digest: 5a532169292b5e5b
xrs:
  XApp/team/bump-with-update:
    outcome: synced
    updated:
      database: [spec.forProvider.zone]
