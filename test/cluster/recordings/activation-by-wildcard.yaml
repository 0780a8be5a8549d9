crossplane: 2
digest: 485e8b409565819c
xrs:
  XApp/team/activation-by-wildcard:
    created: [lever]
    outcome: synced
