crossplane: 2
digest: 46dae6f9a8c2c176
xrs:
  XApp/team/channel-promoted:
    deleted: [bucket]
    outcome: synced
