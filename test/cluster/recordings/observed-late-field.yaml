crossplane: 2
digest: afd2e4ea1909278e
xrs:
  XApp/team/observed-late-field:
    outcome: synced
    updated:
      database: [spec.forProvider.zone]
