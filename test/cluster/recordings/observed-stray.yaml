crossplane: 2
digest: 631770e180fea625
xrs:
  XApp/team/observed-stray:
    deleted: [network]
    outcome: synced
    updated:
      database: [spec.forProvider.zone]
