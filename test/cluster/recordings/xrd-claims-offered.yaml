crossplane: 2
digest: a105a9041a19b668
xrs:
  XApp/xrd-claims-offered:
    outcome: synced
