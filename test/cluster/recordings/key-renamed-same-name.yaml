crossplane: 2
digest: 6e1e31052ef69f9a
xrs:
  XApp/team/key-renamed-same-name:
    created: [new]
    deleted: [old]
    outcome: synced
