crossplane: 2
digest: aea1bb8828d37cd0
xrs:
  XApp/refused-unknown-field:
    failures:
      .: 'cannot compose resources: cannot apply composed resource "vault": failed to create typed patch object (/refused-unknown-field-*; store.refused-unknown-field.example.org/v1, Kind=Vault): .spec.forProvider.dayz: field not declared in schema'
    outcome: failed
