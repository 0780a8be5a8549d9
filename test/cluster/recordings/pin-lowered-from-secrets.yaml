crossplane: 2
digest: 924e7b7d8430732b
xrs:
  XApp/team/pin-lowered-from-secrets:
    deleted: [pin-lowered-from-secrets-connection-secret]
    outcome: synced
