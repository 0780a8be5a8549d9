crossplane: 1
digest: ed150de9c18bd980
xrs:
  XApp/v1-patch-fails-beside-deletion:
    deleted: [bucket]
    failures:
      .: "Unsynced resources: database"
      database: 'cannot render FromComposite patches for composed resource "database": cannot apply the "FromCompositeFieldPath" patch at index 1: transform at index 0 returned error: map transform could not resolve: key large is not found in map'
    outcome: failed
