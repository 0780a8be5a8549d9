crossplane: 2
digest: ce31384172b31990
xrs:
  XApp/team/deployment-env-number:
    failures:
      .: 'cannot compose resources: cannot apply composed resource "native": failed to create typed patch object (team/deployment-env-number-*; apps/v1, Kind=Deployment): .spec.template.spec.containers[name="app"].env[name="PORT"].value: expected string, got &value.valueUnstructured{Value:80}'
    outcome: failed
