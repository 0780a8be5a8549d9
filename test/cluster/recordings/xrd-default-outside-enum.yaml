crossplane: 2
digest: 6185891c7703d6fe
refused:
  CompositeResourceDefinition/xapps.xrd-default-outside-enum.example.org: 'cannot apply rendered composite resource CustomResourceDefinition: cannot update object: CustomResourceDefinition.apiextensions.k8s.io "xapps.xrd-default-outside-enum.example.org" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[extra].default: Unsupported value: "c": supported values: "a", "b"'
xrs:
  XApp/xrd-default-outside-enum:
    outcome: synced
