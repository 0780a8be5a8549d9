crossplane: 2
digest: f97dc868d75e09f6
xrs:
  XApp/team/xrd-old-version-unserved:
    outcome: synced
