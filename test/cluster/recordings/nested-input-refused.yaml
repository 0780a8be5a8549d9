crossplane: 2
digest: 21ff910d0cc4145e
xrs:
  XApp/team/nested-input-refused:
    failures:
      .: 'cannot compose resources: cannot apply composed resource "inner": failed to create typed patch object (team/nested-input-refused-*; nested-input-refused.example.org/v1, Kind=XPart): .spec.size: expected string, got &value.valueUnstructured{Value:3}'
    outcome: failed
