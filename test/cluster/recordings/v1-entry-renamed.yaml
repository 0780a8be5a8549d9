crossplane: 1
digest: adad159fa5ff3dcc
xrs:
  XApp/v1-entry-renamed:
    created: [files]
    deleted: [bucket]
    outcome: synced
