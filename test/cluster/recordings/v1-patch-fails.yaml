crossplane: 1
digest: 5c57b40275500339
xrs:
  XApp/v1-patch-fails:
    failures:
      .: "Unsynced resources: database"
      database: 'cannot render FromComposite patches for composed resource "database": cannot apply the "FromCompositeFieldPath" patch at index 1: transform at index 0 returned error: map transform could not resolve: key large is not found in map'
    outcome: failed
    updated:
      bucket: [spec.forProvider.size]
