crossplane: 2
digest: a575c1c925f5c935
xrs:
  XApp/team/pin-with-secret-input:
    created: [pin-with-secret-input-connection-secret]
    outcome: synced
