crossplane: 1
digest: dfbcf7eb88f452d5
xrs:
  XApp/v1-moved-under-other-key:
    created: [bucket]
    deleted: [files]
    outcome: synced
