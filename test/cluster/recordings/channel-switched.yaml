crossplane: 2
digest: 592f4d728b9ad0d1
xrs:
  XApp/team/channel-switched:
    deleted: [bucket]
    outcome: synced
