crossplane: 2
digest: af9ac6fb59c73e50
xrs:
  XApp/storage-class-parameters:
    failures:
      .: "Unsynced resources: native"
      native: 'cannot apply composed resource "native": StorageClass.storage.k8s.io "storage-class-parameters-*" is invalid: parameters: Forbidden: updates to parameters are forbidden.'
    outcome: failed
