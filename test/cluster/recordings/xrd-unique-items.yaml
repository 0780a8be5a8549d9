crossplane: 2
digest: a2312f4c970fc716
refused:
  CompositeResourceDefinition/xapps.xrd-unique-items.example.org: 'cannot apply rendered composite resource CustomResourceDefinition: cannot update object: CustomResourceDefinition.apiextensions.k8s.io "xapps.xrd-unique-items.example.org" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[extra].uniqueItems: Forbidden: uniqueItems cannot be set to true since the runtime complexity becomes quadratic'
xrs:
  XApp/team/xrd-unique-items:
    outcome: synced
