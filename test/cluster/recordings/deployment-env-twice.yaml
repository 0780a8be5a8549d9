crossplane: 2
digest: a5f04e6d793e3c4a
xrs:
  XApp/team/deployment-env-twice:
    failures:
      .: 'cannot compose resources: cannot apply composed resource "native": failed to create typed patch object (team/deployment-env-twice-*; apps/v1, Kind=Deployment): .spec.template.spec.containers[name="app"].env: duplicate entries for key [name="A"]'
    outcome: failed
