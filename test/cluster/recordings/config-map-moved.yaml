crossplane: 2
digest: 98f86df95efe7be6
xrs:
  XApp/config-map-moved:
    outcome: synced
