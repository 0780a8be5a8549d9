crossplane: 2
digest: 326aa998c4ce7ce0
xrs:
  XApp/team/type-wrong-until-status:
    failures:
      .: 'cannot compose resources: cannot apply composed resource "native": failed to create typed patch object (team/type-wrong-until-status-*; /v1, Kind=ConfigMap): .data.address: expected string, got &value.valueUnstructured{Value:0}'
    outcome: failed
