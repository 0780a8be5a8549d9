crossplane: 2
digest: cb251b34d665f451
xrs:
  XApp/policies-orphan-dropped:
    deleted: [database]
    outcome: synced
