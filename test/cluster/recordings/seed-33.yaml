crossplane: 2
digest: f21f9c89ad223c76
xrs:
  XApp/seed-33:
    abandoned: [delta]
    created: [delta]
    deleted: [beta, delta]
    outcome: synced
