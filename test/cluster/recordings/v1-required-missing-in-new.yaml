crossplane: 1
digest: 919ea0668ad9ea10
xrs:
  XApp/v1-required-missing-in-new:
    failures:
      .: "Unsynced resources: bucket"
      bucket: 'cannot render FromComposite patches for composed resource "bucket": cannot apply the "FromCompositeFieldPath" patch at index 0: spec.region: no such field'
    outcome: failed
    updated:
      database: [spec.forProvider.zone]
