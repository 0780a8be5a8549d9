crossplane: 2
digest: ae6e34aec57a235c
xrs:
  App/team/written-at-old-version-claim:
    outcome: synced
    updated:
      database: [spec.forProvider.size]
