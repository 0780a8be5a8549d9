crossplane: 2
digest: 556bfea61cd0e675
xrs:
  XApp/team/seed-17:
    outcome: synced
    updated:
      alpha: [metadata.labels.colour]
