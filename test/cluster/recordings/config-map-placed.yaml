crossplane: 2
digest: 7d993b7cc8b1ff64
xrs:
  XApp/config-map-placed:
    created: [native]
    outcome: synced
