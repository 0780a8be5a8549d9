crossplane: 2
digest: 41723c846fbd0b97
xrs:
  XApp/refused-then-dropped:
    failuresInBase:
      .: "Unsynced resources: vault"
      vault: 'cannot apply composed resource "vault": Vault.store.refused-then-dropped.example.org "refused-then-dropped-*" is invalid: spec.forProvider.tier: Unsupported value: "warm": supported values: "hot", "cold"'
    outcome: synced
