crossplane: 2
digest: 6c171dcee8f91293
xrs:
  App/team/seed-3:
    outcome: synced
    updated:
      part/beta: [spec.forProvider.zone]
