crossplane: 2
digest: f13d2fa822bdd044
xrs:
  XApp/team/bump-with-creation:
    created: [bucket]
    outcome: synced
