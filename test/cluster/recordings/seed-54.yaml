crossplane: 2
digest: 29145efa63a3561d
xrs:
  XApp/seed-54:
    deleted: [part/alpha]
    outcome: synced
    updated:
      gamma: [metadata.labels.colour]
