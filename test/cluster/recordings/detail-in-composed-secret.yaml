crossplane: 2
digest: c4ca28b90918c801
xrs:
  XApp/team/detail-in-composed-secret:
    outcome: synced
    updated:
      secret: [data.hostname]
