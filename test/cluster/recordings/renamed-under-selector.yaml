crossplane: 2
digest: 24b22fdfd4fca99a
xrs:
  XApp/team/renamed-under-selector:
    failures:
      .: 'cannot fetch Composition: cannot get Composition: Composition.apiextensions.crossplane.io "renamed-under-selector" not found'
    outcome: failed
