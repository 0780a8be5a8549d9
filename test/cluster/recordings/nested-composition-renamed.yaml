crossplane: 2
digest: d13d307971039c54
xrs:
  XApp/nested-composition-renamed:
    failures:
      inner: 'cannot fetch Composition: cannot get Composition: Composition.apiextensions.crossplane.io "nested-composition-renamed-part" not found'
    outcome: failed
