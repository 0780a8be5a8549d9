crossplane: 2
digest: 7fa5be3ae7be995a
xrs:
  XApp/seed-35:
    deleted: [gamma]
    outcome: synced
