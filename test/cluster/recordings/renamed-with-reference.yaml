crossplane: 2
digest: 4a94cb3543839f8b
xrs:
  XApp/team/renamed-with-reference:
    outcome: synced
