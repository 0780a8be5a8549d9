crossplane: 2
digest: f74c34869c303e72
xrs:
  XApp/seed-60:
    outcome: synced
    updated:
      alpha: [spec.forProvider.zone]
      beta: [metadata.labels.colour, spec.forProvider.host, spec.forProvider.tier]
      delta: [spec.forProvider.tier]
      gamma: [spec.forProvider.owner]
