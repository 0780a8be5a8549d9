crossplane: 2
digest: dca20301ba016c81
xrs:
  App/team/seed-5:
    outcome: synced
    updated:
      alpha: [spec.forProvider.tier]
      gamma: [spec.forProvider.owner]
      part: [spec.count]
