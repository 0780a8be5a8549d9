crossplane: 2
digest: b056da386b266b30
xrs:
  XApp/team/seed-31:
    outcome: synced
    updated:
      alpha: [spec.forProvider.label, spec.forProvider.zone]
      beta: [spec.forProvider.zone]
      gamma: [metadata.labels.colour, spec.forProvider.tier, spec.forProvider.zone]
