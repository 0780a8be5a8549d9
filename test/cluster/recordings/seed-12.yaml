crossplane: 2
digest: 0385e7baf7f50519
xrs:
  App/team/seed-12:
    outcome: synced
    updated:
      beta-0: [spec.forProvider.label]
      delta: [spec.forProvider.owner]
