crossplane: 2
digest: 0dedc2d6111a172e
xrs:
  XApp/config-map-nowhere:
    failures:
      .: "cannot compose resources: cannot get existing composed resources: cannot get composed resource: an empty namespace may not be set when a resource name is provided"
    outcome: failed
