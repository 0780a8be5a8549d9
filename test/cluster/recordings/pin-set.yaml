crossplane: 2
digest: cf07b25d37354e62
xrs:
  XApp/team/pin-set:
    deleted: [bucket]
    outcome: synced
