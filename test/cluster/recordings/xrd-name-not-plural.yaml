crossplane: 2
digest: 611f09ccfeab9a30
refused:
  CompositeResourceDefinition/applications.xrd-name-not-plural.example.org: 'cannot apply rendered composite resource CustomResourceDefinition: cannot create object: CustomResourceDefinition.apiextensions.k8s.io "applications.xrd-name-not-plural.example.org" is invalid: metadata.name: Invalid value: "applications.xrd-name-not-plural.example.org": must be spec.names.plural+"."+spec.group'
xrs:
  XApp/xrd-name-not-plural:
    deleted: [bucket, database]
    outcome: deleted
