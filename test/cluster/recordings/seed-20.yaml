crossplane: 2
digest: 8a04409f85586fe8
xrs:
  XApp/seed-20:
    outcome: synced
    updated:
      alpha: ["metadata.annotations[crossplane.io/external-name]"]
