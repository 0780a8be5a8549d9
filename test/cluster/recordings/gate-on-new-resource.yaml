crossplane: 2
digest: afb35a8f047b7a3a
xrs:
  XApp/team/gate-on-new-resource:
    created: [bucket, network]
    deleted: [bucket]
    outcome: synced
