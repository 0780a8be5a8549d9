crossplane: 2
digest: 76238d98076aca1b
xrs:
  XApp/team/written-at-old-version:
    deleted: [bucket]
    outcome: synced
