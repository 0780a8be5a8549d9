crossplane: 1
digest: 135aad85e7a4970b
xrs:
  XApp/v1-required-missing-in-old:
    failures:
      .: "Unsynced resources: bucket"
      bucket: 'cannot render FromComposite patches for composed resource "bucket": cannot apply the "FromCompositeFieldPath" patch at index 0: spec.region: no such field'
    outcome: failed
