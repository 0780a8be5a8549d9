crossplane: 2
digest: f0a7f906f4a2457a
xrs:
  App/team/selector-moved-claim:
    outcome: synced
