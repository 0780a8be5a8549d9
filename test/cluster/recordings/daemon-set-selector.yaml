crossplane: 2
digest: 1e092c37b1a29db3
xrs:
  XApp/team/daemon-set-selector:
    failures:
      .: "Unsynced resources: native"
      native: 'cannot apply composed resource "native": DaemonSet.apps "daemon-set-selector-*" is invalid: spec.selector: Invalid value: {"matchLabels":{"app":"b"}}: field is immutable'
    outcome: failed
