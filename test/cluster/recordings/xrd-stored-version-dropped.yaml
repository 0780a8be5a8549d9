crossplane: 2
digest: f624a30b536b1592
refused:
  CompositeResourceDefinition/xapps.xrd-stored-version-dropped.example.org: 'cannot apply rendered composite resource CustomResourceDefinition: cannot update object: CustomResourceDefinition.apiextensions.k8s.io "xapps.xrd-stored-version-dropped.example.org" is invalid: status.storedVersions[0]: Invalid value: "v1": missing from spec.versions; v1 was previously a storage version, and must remain in spec.versions until a storage migration ensures no data remains persisted in v1 and removes v1 from status.storedVersions'
  Composition/xrd-stored-version-dropped: 'Composition.apiextensions.crossplane.io "xrd-stored-version-dropped" is invalid: spec.compositeTypeRef: Invalid value: "object": Value is immutable'
  XApp/xrd-stored-version-dropped: no matches for kind "XApp" in version "xrd-stored-version-dropped.example.org/v2"
xrs:
  XApp/xrd-stored-version-dropped:
    outcome: synced
