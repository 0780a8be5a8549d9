crossplane: 2
digest: 790ed5e81e8d8c30
xrs:
  XApp/team/xrd-int-or-string:
    outcome: synced
