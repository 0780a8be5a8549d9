crossplane: 2
digest: 52819e78dc6a1e5c
xrs:
  XApp/team/deployment-selector-unmatched:
    failures:
      .: "Unsynced resources: native"
      native: 'cannot apply composed resource "native": Deployment.apps "deployment-selector-unmatched-*" is invalid: spec.template.metadata.labels: Invalid value: {"app":"b"}: `selector` does not match template `labels`'
    outcome: failed
