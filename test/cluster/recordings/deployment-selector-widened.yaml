crossplane: 2
digest: 13c4efed5f5c0802
xrs:
  XApp/team/deployment-selector-widened:
    failures:
      .: "Unsynced resources: native"
      native: 'cannot apply composed resource "native": Deployment.apps "deployment-selector-widened-*" is invalid: spec.selector: Invalid value: {"matchLabels":{"app":"a","tier":"web"}}: field is immutable'
    outcome: failed
