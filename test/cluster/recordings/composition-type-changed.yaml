crossplane: 2
digest: 97a6132ffc49514b
refused:
  Composition/composition-type-changed: 'Composition.apiextensions.crossplane.io "composition-type-changed" is invalid: spec.compositeTypeRef: Invalid value: "object": Value is immutable'
xrs:
  XApp/team/composition-type-changed:
    failures:
      .: "cannot configure composite resource: referenced composition is not compatible with this composite resource"
    outcome: failed
