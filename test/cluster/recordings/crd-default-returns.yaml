crossplane: 2
digest: 994a9156cd021997
xrs:
  XApp/crd-default-returns:
    failures:
      .: "Unsynced resources: vault"
      vault: 'cannot apply composed resource "vault": Vault.store.crd-default-returns.example.org "crd-default-returns-*" is invalid: spec.forProvider: Invalid value: "null": spec.forProvider in body must be of type object: "null"'
    outcome: failed
