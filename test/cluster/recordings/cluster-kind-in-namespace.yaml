crossplane: 2
digest: 5178b402ea2994c6
xrs:
  XApp/team/cluster-kind-in-namespace:
    failures:
      .: 'cannot compose resources: cannot apply cluster scoped composed resource "native" (a StorageClass named ) for a namespaced composite resource.'
    outcome: failed
