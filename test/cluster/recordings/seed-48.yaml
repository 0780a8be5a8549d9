crossplane: 2
digest: 99339165c8f4cfd3
xrs:
  XApp/seed-48:
    abandoned: [part/alpha]
    created: [part/alpha]
    outcome: synced
    updated:
      part: [spec.backup]
