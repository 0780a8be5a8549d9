crossplane: 2
digest: fbeeff4f2e7aa6f1
xrs:
  XApp/team/copy-with-metadata:
    failures:
      .: "cannot compose resources: cannot update composed resource references: failed to create typed patch object (team/copy-with-metadata; copy-with-metadata.example.org/v1, Kind=XApp): .spec.crossplane.resourceRefs[1].uid: field not declared in schema"
    outcome: failed
