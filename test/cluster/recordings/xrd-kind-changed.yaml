crossplane: 2
digest: b3713272ad066609
refused:
  CompositeResourceDefinition/xapps.xrd-kind-changed.example.org: 'CompositeResourceDefinition.apiextensions.crossplane.io "xapps.xrd-kind-changed.example.org" is invalid: spec.names: Invalid value: "object": Value is immutable'
xrs:
  XApp/xrd-kind-changed:
    outcome: synced
