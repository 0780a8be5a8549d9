crossplane: 2
digest: 1b32961b69ddc81e
xrs:
  App/team/secret-nowhere:
    failures:
      .: "cannot compose resources: cannot get existing composed resources: cannot get composed resource: an empty namespace may not be set when a resource name is provided"
    outcome: failed
