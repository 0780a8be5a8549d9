crossplane: 2
digest: 9a82e958ffbb4899
xrs:
  XApp/team/function-renamed:
    outcome: synced
