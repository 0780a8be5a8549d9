crossplane: 2
digest: 73b318ca99a612ac
refused:
  CompositeResourceDefinition/xapps.xrd-array-without-items.example.org: 'cannot apply rendered composite resource CustomResourceDefinition: cannot update object: CustomResourceDefinition.apiextensions.k8s.io "xapps.xrd-array-without-items.example.org" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[extra].items: Required value: must be specified'
xrs:
  App/team/xrd-array-without-items:
    outcome: synced
