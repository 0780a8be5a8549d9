crossplane: 2
digest: f533b6f775203279
xrs:
  XApp/channel-followed:
    deleted: [bucket]
    outcome: synced
