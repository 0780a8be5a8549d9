crossplane: 2
digest: 28923f4b9c88bd80
xrs:
  XApp/team/reference-moved:
    deleted: [bucket]
    outcome: synced
