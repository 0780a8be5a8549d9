crossplane: 2
digest: e0c6b70399d97de8
refused:
  CompositeResourceDefinition/xapps.xrd-rule-not-boolean.example.org: 'cannot apply rendered composite resource CustomResourceDefinition: cannot update object: CustomResourceDefinition.apiextensions.k8s.io "xapps.xrd-rule-not-boolean.example.org" is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"self.size","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: cel expression must evaluate to a bool'
xrs:
  XApp/team/xrd-rule-not-boolean:
    outcome: synced
