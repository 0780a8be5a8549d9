crossplane: 2
digest: 4738283179ae69fe
xrs:
  XApp/team/pin-raised-to-secrets:
    created: [pin-raised-to-secrets-connection-secret]
    outcome: synced
