crossplane: 2
digest: df225cd709c17837
xrs:
  XApp/team/nested-fails:
    failures:
      inner: 'cannot compose resources: pipeline step "templates" returned a fatal result: cannot execute template: template: manifests:2:3: executing "manifests" at <fail "no">: error calling fail: no'
    outcome: failed
