crossplane: 2
digest: 3f50c8aead95da0e
xrs:
  XApp/team/name-invalid:
    failures:
      .: 'cannot compose resources: cannot apply composed resource "database" because it has an invalid name "Not_Valid". Must be a valid RFC 1123 subdomain name.'
    outcome: failed
