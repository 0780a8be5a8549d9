crossplane: 2
digest: f2bbed7c005bdd8f
refused:
  CompositeResourceDefinition/xapps.xrd-none-referenceable.example.org: 'cannot apply rendered composite resource CustomResourceDefinition: cannot update object: CustomResourceDefinition.apiextensions.k8s.io "xapps.xrd-none-referenceable.example.org" is invalid: spec.versions: Invalid value: [{"Name":"v1","Served":true,"Storage":false,"Deprecated":false,"DeprecationWarning":null,"Schema":null,"Subresources":null,"AdditionalPrinterColumns":null,"SelectableFields":null}]: must have exactly one version marked as storage version'
xrs:
  XApp/team/xrd-none-referenceable:
    outcome: synced
