crossplane: 2
digest: 7c7e990666e3b58d
refused:
  CompositeResourceDefinition/xapps.xrd-short-name-added.example.org: 'CompositeResourceDefinition.apiextensions.crossplane.io "xapps.xrd-short-name-added.example.org" is invalid: spec.names: Invalid value: "object": Value is immutable'
xrs:
  XApp/team/xrd-short-name-added:
    outcome: synced
