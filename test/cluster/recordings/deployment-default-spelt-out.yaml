crossplane: 2
digest: ec71f0d6879ed395
xrs:
  XApp/team/deployment-default-spelt-out:
    outcome: synced
