crossplane: 2
digest: 4836e891aaf35b9b
xrs:
  XApp/sees-creation-time:
    outcome: synced
