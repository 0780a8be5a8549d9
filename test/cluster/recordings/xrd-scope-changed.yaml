crossplane: 2
digest: f07aaada1621e352
refused:
  CompositeResourceDefinition/xapps.xrd-scope-changed.example.org: 'CompositeResourceDefinition.apiextensions.crossplane.io "xapps.xrd-scope-changed.example.org" is invalid: spec.scope: Invalid value: "string": Value is immutable'
xrs:
  XApp/xrd-scope-changed:
    outcome: paused
