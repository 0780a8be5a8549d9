crossplane: 2
digest: 1e2a4270d3e30ab0
xrs:
  XApp/seed-8:
    outcome: synced
    updated:
      part/alpha: ["metadata.annotations[crossplane.io/external-name]"]
