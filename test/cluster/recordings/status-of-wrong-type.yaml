crossplane: 2
digest: c849c276c9224fc0
xrs:
  XApp/team/status-of-wrong-type:
    failures:
      .: "cannot compose resources: cannot apply composite resource status: failed to create typed patch object (team/status-of-wrong-type; status-of-wrong-type.example.org/v1, Kind=XApp): .status.address: expected string, got &value.valueUnstructured{Value:3}"
    outcome: stalled
