crossplane: 1
digest: a9caac61fcf0c237
xrs:
  XApp/v1-field-dropped:
    outcome: synced
