crossplane: 2
digest: e26cab7c56cc645a
xrs:
  XApp/seed-28:
    outcome: synced
    updated:
      alpha: [spec.forProvider.owner]
      part/alpha: [spec.forProvider.tier]
