crossplane: 2
digest: 1ada509e0880ee87
xrs:
  App/team/renamed-under-claim:
    failures:
      .: 'cannot fetch Composition: cannot get Composition: Composition.apiextensions.crossplane.io "renamed-under-claim" not found'
    outcome: failed
