crossplane: 2
digest: 69cb2fb0f256f5ea
xrs:
  XApp/team/policies-without-observe:
    outcome: synced
    updated:
      database: [spec.managementPolicies]
