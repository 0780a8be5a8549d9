crossplane: 2
digest: 83d08f1c6bbb10ee
xrs:
  XApp/team/gate-on-old-resource:
    outcome: synced
