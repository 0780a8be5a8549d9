crossplane: 2
digest: bcbd9a68e15f4e42
refused:
  CompositeResourceDefinition/xapps.xrd-enforced-changed.example.org: 'CompositeResourceDefinition.apiextensions.crossplane.io "xapps.xrd-enforced-changed.example.org" is invalid: spec.enforcedCompositionRef: Invalid value: "object": Value is immutable'
xrs:
  XApp/team/xrd-enforced-changed:
    outcome: synced
