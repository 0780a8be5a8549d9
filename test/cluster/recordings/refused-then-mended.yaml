crossplane: 2
digest: 8927dcd9f49cbf8a
xrs:
  XApp/refused-then-mended:
    created: [vault]
    failuresInBase:
      .: "Unsynced resources: vault"
      vault: 'cannot apply composed resource "vault": Vault.store.refused-then-mended.example.org "refused-then-mended-*" is invalid: spec.forProvider.tier: Unsupported value: "warm": supported values: "hot", "cold"'
    outcome: synced
