crossplane: 2
digest: 84c4d8672e54b611
xrs:
  XApp/team/seed-18:
    outcome: synced
    updated:
      part/beta: [spec.forProvider.owner]
