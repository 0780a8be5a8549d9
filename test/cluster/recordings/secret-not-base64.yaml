crossplane: 2
digest: 48b1fd34050cdbdf
xrs:
  XApp/team/secret-not-base64:
    failures:
      .: 'cannot compose resources: cannot apply composed resource "native": failed to convert new object (team/secret-not-base64-*; /v1, Kind=Secret) to proper version: unable to convert unstructured object to /v1, Kind=Secret: error decoding from json: illegal base64 data at input byte 5'
    outcome: failed
