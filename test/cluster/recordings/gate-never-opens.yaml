crossplane: 2
digest: eabef10e19442a50
xrs:
  XApp/team/gate-never-opens:
    deleted: [bucket]
    outcome: synced
