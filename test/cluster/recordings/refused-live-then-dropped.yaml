crossplane: 2
digest: ae65e482c5a3d6e9
xrs:
  XApp/refused-live-then-dropped:
    deleted: [vault]
    failuresInBase:
      .: "Unsynced resources: vault"
      vault: 'cannot apply composed resource "vault": Vault.store.refused-live-then-dropped.example.org "refused-live-then-dropped-*" is invalid: spec.forProvider.tier: Unsupported value: "warm": supported values: "hot", "cold"'
    outcome: synced
