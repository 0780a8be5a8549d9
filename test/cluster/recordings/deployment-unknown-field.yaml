crossplane: 2
digest: c1309da8d37b96b6
xrs:
  XApp/team/deployment-unknown-field:
    failures:
      .: 'cannot compose resources: cannot apply composed resource "native": failed to create typed patch object (team/deployment-unknown-field-*; apps/v1, Kind=Deployment): .spec.replica: field not declared in schema'
    outcome: failed
