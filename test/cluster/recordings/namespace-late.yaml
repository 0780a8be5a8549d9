crossplane: 2
digest: c4ca8951411d0fc6
xrs:
  XApp/namespace-late:
    failures:
      .: "cannot compose resources: cannot get existing composed resources: cannot get composed resource: an empty namespace may not be set when a resource name is provided"
    outcome: failed
