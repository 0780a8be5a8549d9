crossplane: 2
digest: 95f4289449743c70
xrs:
  XApp/seed-55:
    outcome: synced
    updated:
      alpha: [spec.forProvider.label]
      beta: [metadata.labels.colour]
