crossplane: 2
digest: 55d74b8de672a976
xrs:
  XApp/team/random-order-sorted:
    outcome: synced
    updated:
      database: [spec.forProvider.zones]
