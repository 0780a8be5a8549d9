crossplane: 2
digest: 790ca45745a27fcb
xrs:
  XApp/team/channel-left-behind:
    outcome: synced
