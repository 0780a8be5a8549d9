crossplane: 2
digest: 29c8bb699b596972
xrs:
  XApp/team/copy-without-metadata:
    outcome: synced
