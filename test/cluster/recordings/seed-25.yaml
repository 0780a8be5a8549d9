crossplane: 2
digest: 5311f650e5453207
xrs:
  App/team/seed-25:
    outcome: synced
    updated:
      beta: [spec.forProvider.zone]
