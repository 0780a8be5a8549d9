crossplane: 2
digest: a18585e76b7ae4db
xrs:
  XApp/team/detail-patched-in-v2:
    outcome: synced
    updated:
      detail-patched-in-v2-connection-secret: [data.scheme]
