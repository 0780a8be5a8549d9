crossplane: 2
digest: 22bba02abc72aadd
xrs:
  XApp/team/seed-16:
    outcome: synced
    updated:
      alpha: [spec.forProvider.label]
