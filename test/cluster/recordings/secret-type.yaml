crossplane: 2
digest: 44279d96b57aa6f7
xrs:
  XApp/team/secret-type:
    failures:
      .: "Unsynced resources: native"
      native: 'cannot apply composed resource "native": Secret "secret-type-*" is invalid: type: Invalid value: "kubernetes.io/basic-auth": field is immutable'
    outcome: failed
