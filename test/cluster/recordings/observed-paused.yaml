crossplane: 2
digest: ceb3dd4a660c52de
xrs:
  XApp/team/observed-paused:
    deleted: [network]
    outcome: synced
