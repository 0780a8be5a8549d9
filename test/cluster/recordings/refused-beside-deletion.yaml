crossplane: 2
digest: baa87928f4d693b4
xrs:
  XApp/refused-beside-deletion:
    deleted: [bucket]
    failures:
      .: "Unsynced resources: vault"
      vault: 'cannot apply composed resource "vault": Vault.store.refused-beside-deletion.example.org "refused-beside-deletion-*" is invalid: spec.forProvider.tier: Unsupported value: "warm": supported values: "hot", "cold"'
    outcome: failed
    updated:
      database: [spec.forProvider.zone]
