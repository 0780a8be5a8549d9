crossplane: 2
digest: be9b6a6ab4740b53
xrs:
  XApp/team/deployment-bad-quantity:
    failures:
      .: "cannot compose resources: cannot apply composed resource \"native\": failed to convert new object (team/deployment-bad-quantity-*; apps/v1, Kind=Deployment) to proper version: unable to convert unstructured object to apps/v1, Kind=Deployment: quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'"
    outcome: failed
