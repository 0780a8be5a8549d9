crossplane: 2
digest: 48488bf50be35b37
xrs:
  XApp/sees-update-policy:
    outcome: synced
