crossplane: 1
digest: 9afd8c4826040e16
xrs:
  XApp/v1-moved-to-pipeline:
    outcome: synced
