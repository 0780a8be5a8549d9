crossplane: 2
digest: 0ba581019fd21ba4
xrs:
  XApp/team/default-moved:
    outcome: synced
