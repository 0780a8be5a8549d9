crossplane: 2
digest: 839083f3d7ac2255
xrs:
  XApp/team/operation-edited:
    outcome: synced
