crossplane: 2
digest: 6fb0bca4184f6c3a
refused:
  CompositeResourceDefinition/xapps.xrd-rule-unknown-field.example.org: |-
    cannot apply rendered composite resource claim CustomResourceDefinition: cannot update object: CustomResourceDefinition.apiextensions.k8s.io "apps.xrd-rule-unknown-field.example.org" is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"has(self.zone) || has(self.size)","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:4: undefined field 'zone'
     | has(self.zone) || has(self.size)
     | ...^
xrs:
  App/team/xrd-rule-unknown-field:
    outcome: synced
