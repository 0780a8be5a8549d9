crossplane: 2
digest: 4cdbc885151088a0
refused:
  CompositeResourceDefinition/xapps.xrd-map-and-properties.example.org: 'cannot apply rendered composite resource CustomResourceDefinition: cannot update object: CustomResourceDefinition.apiextensions.k8s.io "xapps.xrd-map-and-properties.example.org" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[extra].additionalProperties: Forbidden: additionalProperties and properties are mutual exclusive'
xrs:
  XApp/team/xrd-map-and-properties:
    outcome: synced
