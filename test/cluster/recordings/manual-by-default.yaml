crossplane: 2
digest: c647847ff3c94b0c
xrs:
  XApp/manual-by-default:
    outcome: synced
