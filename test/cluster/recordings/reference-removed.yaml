crossplane: 2
digest: 4032399a25b6ed96
xrs:
  XApp/team/reference-removed:
    deleted: [bucket]
    outcome: synced
