crossplane: 2
digest: fd0843d141493882
refused:
  Composition/v2-given-resources-mode: "failed to create typed patch object (/v2-given-resources-mode; apiextensions.crossplane.io/v1, Kind=Composition): .spec.resources: field not declared in schema"
xrs:
  XApp/team/v2-given-resources-mode:
    outcome: synced
