crossplane: 2
digest: e2b04cfe8555b9ad
xrs:
  XApp/seed-24:
    deleted: [part, part/alpha]
    outcome: synced
