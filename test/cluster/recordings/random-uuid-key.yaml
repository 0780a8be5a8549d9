crossplane: 2
digest: 342677eeb3c93a67
xrs:
  XApp/team/random-uuid-key:
    outcome: restless
