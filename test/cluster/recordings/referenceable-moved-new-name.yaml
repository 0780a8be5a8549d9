crossplane: 2
digest: 331304f997b1be6c
xrs:
  XApp/team/referenceable-moved-new-name:
    failures:
      .: "cannot configure composite resource: referenced composition is not compatible with this composite resource"
    outcome: failed
