crossplane: 2
digest: 9d3f6e36f7d898ac
xrs:
  XApp/team/environment-edited:
    outcome: synced
    updated:
      database: [spec.forProvider.region]
