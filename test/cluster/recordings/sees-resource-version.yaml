crossplane: 2
digest: 201397096676e2d0
xrs:
  XApp/team/sees-resource-version:
    outcome: synced
