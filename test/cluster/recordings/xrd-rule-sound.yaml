crossplane: 2
digest: a9131265162d6c2f
xrs:
  XApp/team/xrd-rule-sound:
    outcome: synced
