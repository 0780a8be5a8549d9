crossplane: 2
digest: 1c30b638737b3742
xrs:
  XApp/team/service-port-as-text:
    failures:
      .: 'cannot compose resources: cannot apply composed resource "native": failed to create typed patch object (team/service-port-as-text-*; /v1, Kind=Service): .spec.ports[port="80",protocol="TCP"].port: expected numeric (int or float), got string'
    outcome: failed
