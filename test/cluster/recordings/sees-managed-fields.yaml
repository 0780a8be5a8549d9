crossplane: 2
digest: 1a239c5a90ae5fe4
xrs:
  XApp/team/sees-managed-fields:
    deleted: [bucket]
    outcome: synced
