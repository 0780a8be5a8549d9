crossplane: 2
digest: 48496dab05f17263
xrs:
  XApp/team/policies-narrowed:
    outcome: synced
    updated:
      database: [spec.managementPolicies]
