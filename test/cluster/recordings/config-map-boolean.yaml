crossplane: 2
digest: 9acf795091c8789a
xrs:
  XApp/team/config-map-boolean:
    failures:
      .: 'cannot compose resources: cannot apply composed resource "native": failed to create typed patch object (team/config-map-boolean-*; /v1, Kind=ConfigMap): .data.debug: expected string, got &value.valueUnstructured{Value:true}'
    outcome: failed
