crossplane: 2
digest: b529852b1dcc29f8
xrs:
  XApp/seed-45:
    outcome: synced
    updated:
      gamma: [metadata.labels.colour, spec.forProvider.owner]
