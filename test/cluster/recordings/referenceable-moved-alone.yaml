crossplane: 2
digest: cb82439df86864ba
xrs:
  XApp/referenceable-moved-alone:
    failures:
      .: "cannot configure composite resource: referenced composition is not compatible with this composite resource"
    outcome: failed
