crossplane: 2
digest: 328938ec8a445953
xrs:
  XApp/team/sees-chosen-revision:
    outcome: synced
