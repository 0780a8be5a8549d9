crossplane: 2
digest: 208c82b3c165d6a9
refused:
  CompositeResourceDefinition/xapps.xrd-rule-types.example.org: |-
    cannot apply rendered composite resource CustomResourceDefinition: cannot update object: CustomResourceDefinition.apiextensions.k8s.io "xapps.xrd-rule-types.example.org" is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"!has(self.count) || self.count \u003e \"1\"","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:32: found no matching overload for '_>_' applied to '(int, string)'
     | !has(self.count) || self.count > "1"
     | ...............................^
xrs:
  XApp/xrd-rule-types:
    outcome: paused
