crossplane: 2
digest: 632c78949053336e
xrs:
  XApp/team/copy-with-managed-fields:
    failures:
      .: 'cannot compose resources: cannot apply composed resource "database": metadata.managedFields must be nil'
    outcome: failed
