crossplane: 2
digest: a6bd17800f0f9de2
xrs:
  XApp/team/pin-lifted:
    deleted: [bucket]
    outcome: synced
    updated:
      database: [spec.forProvider.zone]
