crossplane: 2
digest: aa9dffc4fb58efdb
xrs:
  XApp/team/seed-52:
    deleted: [part/alpha-0, part/alpha-1]
    outcome: synced
    updated:
      beta: [spec.forProvider.label]
      delta: [spec.forProvider.zone]
      gamma: [spec.forProvider.owner]
      part: [spec.size]
