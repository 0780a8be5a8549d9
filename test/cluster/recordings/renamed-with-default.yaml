crossplane: 2
digest: c881cf0dc3f31dd9
xrs:
  XApp/renamed-with-default:
    failures:
      .: 'cannot fetch Composition: cannot get Composition: Composition.apiextensions.crossplane.io "renamed-with-default" not found'
    outcome: failed
