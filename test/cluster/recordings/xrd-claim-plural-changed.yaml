crossplane: 2
digest: e275fbf2750ceb89
refused:
  CompositeResourceDefinition/xapps.xrd-claim-plural-changed.example.org: 'CompositeResourceDefinition.apiextensions.crossplane.io "xapps.xrd-claim-plural-changed.example.org" is invalid: spec.claimNames: Invalid value: "object": Value is immutable'
xrs:
  App/team/xrd-claim-plural-changed:
    outcome: synced
