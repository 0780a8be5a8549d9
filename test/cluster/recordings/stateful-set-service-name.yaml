crossplane: 2
digest: 9962df672865bb36
xrs:
  XApp/team/stateful-set-service-name:
    failures:
      .: "Unsynced resources: native"
      native: "cannot apply composed resource \"native\": StatefulSet.apps \"stateful-set-service-name-*\" is invalid: spec: Forbidden: updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden"
    outcome: failed
