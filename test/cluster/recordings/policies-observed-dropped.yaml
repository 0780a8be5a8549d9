crossplane: 2
digest: c8d5c9adeb240ec6
xrs:
  XApp/team/policies-observed-dropped:
    deleted: [database]
    outcome: synced
