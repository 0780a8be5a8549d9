crossplane: 2
digest: b36d52de7b94f64f
xrs:
  App/team/seed-37:
    created: [delta]
    outcome: synced
    updated:
      alpha: [spec.forProvider.label, spec.forProvider.owner]
      beta-0: [spec.forProvider.owner]
      beta-1: [spec.forProvider.owner]
