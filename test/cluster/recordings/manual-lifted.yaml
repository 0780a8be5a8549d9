crossplane: 2
digest: dfe87481d4ce11e9
xrs:
  XApp/team/manual-lifted:
    deleted: [bucket]
    outcome: synced
