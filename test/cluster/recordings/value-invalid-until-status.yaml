crossplane: 2
digest: e9840381c2b60de7
xrs:
  XApp/team/value-invalid-until-status:
    created: [native]
    outcome: synced
