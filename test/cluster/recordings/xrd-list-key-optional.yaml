crossplane: 2
digest: 13fadb2cbe229b7b
refused:
  CompositeResourceDefinition/xapps.xrd-list-key-optional.example.org: 'cannot apply rendered composite resource CustomResourceDefinition: cannot update object: CustomResourceDefinition.apiextensions.k8s.io "xapps.xrd-list-key-optional.example.org" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[extra].items.properties[id].default: Required value: this property is in x-kubernetes-list-map-keys, so it must have a default or be a required property'
xrs:
  XApp/team/xrd-list-key-optional:
    outcome: synced
