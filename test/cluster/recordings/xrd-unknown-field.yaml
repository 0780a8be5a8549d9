crossplane: 2
digest: cf5d4100b2f0db93
refused:
  CompositeResourceDefinition/xapps.xrd-unknown-field.example.org: "failed to create typed patch object (/xapps.xrd-unknown-field.example.org; apiextensions.crossplane.io/v2, Kind=CompositeResourceDefinition): .spec.defaultComposition: field not declared in schema"
xrs:
  XApp/team/xrd-unknown-field:
    outcome: synced
