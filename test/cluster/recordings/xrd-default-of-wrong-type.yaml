crossplane: 2
digest: f2ee97cf7dd8d76c
refused:
  CompositeResourceDefinition/xapps.xrd-default-of-wrong-type.example.org: 'cannot apply rendered composite resource CustomResourceDefinition: cannot update object: CustomResourceDefinition.apiextensions.k8s.io "xapps.xrd-default-of-wrong-type.example.org" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[extra].default: Invalid value: "string":  in body must be of type integer: "string"'
xrs:
  XApp/team/xrd-default-of-wrong-type:
    outcome: synced
