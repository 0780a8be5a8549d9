crossplane: 2
digest: 36f2a40c40e65e9d
refused:
  Composition/v2-given-environment: "failed to create typed patch object (/v2-given-environment; apiextensions.crossplane.io/v1, Kind=Composition): .spec.environment: field not declared in schema"
xrs:
  XApp/team/v2-given-environment:
    outcome: synced
