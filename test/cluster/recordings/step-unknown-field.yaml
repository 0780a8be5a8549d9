crossplane: 2
digest: df5d144680331fd1
refused:
  Composition/step-unknown-field: 'failed to create typed patch object (/step-unknown-field; apiextensions.crossplane.io/v1, Kind=Composition): .spec.pipeline[step="ready"].condition: field not declared in schema'
xrs:
  XApp/team/step-unknown-field:
    outcome: synced
