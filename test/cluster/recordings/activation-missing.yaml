crossplane: 2
digest: 46cb5a0577df9e41
xrs:
  XApp/team/activation-missing:
    failures:
      .: 'cannot compose resources: cannot check if composed resource "lever" is namespaced (a Lever named ): failed to get restmapping: no matches for kind "Lever" in version "gadgets.m.activation-missing.example.org/v1"'
    outcome: failed
