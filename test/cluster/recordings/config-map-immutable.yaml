crossplane: 2
digest: 060048420b0395f9
xrs:
  XApp/team/config-map-immutable:
    failures:
      .: "Unsynced resources: native"
      native: 'cannot apply composed resource "native": ConfigMap "config-map-immutable-*" is invalid: data: Forbidden: field is immutable when `immutable` is set'
    outcome: failed
