crossplane: 2
digest: b292f31b2bf01052
xrs:
  XApp/team/seed-41:
    outcome: synced
    updated:
      gamma: [spec.forProvider.label]
