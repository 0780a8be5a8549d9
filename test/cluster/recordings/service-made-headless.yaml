crossplane: 2
digest: 954d7e8a63c06e72
xrs:
  XApp/team/service-made-headless:
    failures:
      .: "Unsynced resources: native"
      native: 'cannot apply composed resource "native": Service "service-made-headless-*" is invalid: spec.clusterIPs[0]: Invalid value: ["None"]: may not change once set'
    outcome: failed
