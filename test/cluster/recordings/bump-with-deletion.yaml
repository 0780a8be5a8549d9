crossplane: 2
digest: c09b4e7cf121dc80
xrs:
  XApp/team/bump-with-deletion:
    deleted: [bucket]
    outcome: synced
