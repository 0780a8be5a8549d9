crossplane: 2
digest: 03f6b3327d95f757
refused:
  CompositeResourceDefinition/xapps.xrd-pattern-lookahead.example.org: "cannot apply rendered composite resource CustomResourceDefinition: cannot update object: CustomResourceDefinition.apiextensions.k8s.io \"xapps.xrd-pattern-lookahead.example.org\" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[extra].pattern: Invalid value: \"^(?!admin).*$\": must be a valid regular expression, but isn't: error parsing regexp: invalid or unsupported Perl syntax: `(?!`"
xrs:
  XApp/team/xrd-pattern-lookahead:
    outcome: synced
