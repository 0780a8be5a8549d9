crossplane: 2
digest: 662e503a1bd348b3
xrs:
  XApp/team/environment-gone:
    failures:
      .: 'cannot compose resources: pipeline step "environment" returned a fatal result: cannot get selected environment configs: cannot process environment config "environment-gone" by reference, "environment-config-0": Required environment config "environment-gone" not found'
    outcome: failed
