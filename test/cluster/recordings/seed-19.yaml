crossplane: 2
digest: 41a2f077648c970a
xrs:
  XApp/seed-19:
    created: [part, part/alpha]
    outcome: synced
