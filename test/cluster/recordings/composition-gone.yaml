crossplane: 2
digest: c3dae3da289dd4ed
xrs:
  XApp/composition-gone:
    failures:
      .: 'cannot fetch Composition: cannot get Composition: Composition.apiextensions.crossplane.io "composition-gone" not found'
    outcome: failed
