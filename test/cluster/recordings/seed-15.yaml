crossplane: 2
digest: fa3ca4b4bf450c0b
xrs:
  XApp/seed-15:
    outcome: synced
    updated:
      beta: ["metadata.annotations[crossplane.io/external-name]"]
      delta-0: [metadata.labels.colour]
