crossplane: 2
digest: 736193c57de2e113
refused:
  CompositeResourceDefinition/xapps.xrd-type-misspelt.example.org: 'cannot apply rendered composite resource CustomResourceDefinition: cannot update object: CustomResourceDefinition.apiextensions.k8s.io "xapps.xrd-type-misspelt.example.org" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[extra].type: Unsupported value: "strnig": supported values: "array", "boolean", "integer", "number", "object", "string"'
xrs:
  XApp/team/xrd-type-misspelt:
    outcome: synced
