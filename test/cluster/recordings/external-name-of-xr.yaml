crossplane: 2
digest: fbfd1c16f8f655ad
xrs:
  XApp/external-name-of-xr:
    outcome: synced
    updated:
      database: ["metadata.annotations[crossplane.io/external-name]"]
