crossplane: 2
digest: d1dd87cc0498a601
xrs:
  XApp/seed-1:
    outcome: synced
    updated:
      alpha: [spec.forProvider.zone]
      gamma: [spec.forProvider.host]
