crossplane: 2
digest: 4eb0dc7c3f152b05
xrs:
  XApp/team/seed-56:
    outcome: synced
    updated:
      beta: [spec.forProvider.label.red, spec.forProvider.label.shared]
