crossplane: 2
digest: e0ab6f7581a1e474
xrs:
  XApp/team/seed-39:
    created: [delta]
    outcome: synced
    updated:
      gamma: [spec.forProvider.label]
      part: [spec.backup]
