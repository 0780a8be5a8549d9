crossplane: 2
digest: 14ede2c16be44f2d
xrs:
  XApp/team/enforced-later:
    deleted: [bucket]
    outcome: synced
