crossplane: 2
digest: 98d614e7d0cdfb7c
xrs:
  XApp/team/xrd-version-added:
    outcome: synced
