crossplane: 2
digest: 4da92fe1210235da
xrs:
  XApp/team/seed-26:
    deleted: [alpha]
    outcome: synced
    updated:
      gamma: [spec.forProvider.owner]
