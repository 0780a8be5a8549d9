crossplane: 2
digest: 8b6534e4ac016e39
xrs:
  App/team/template-fails:
    failures:
      .: 'cannot compose resources: pipeline step "templates" returned a fatal result: cannot execute template: template: manifests:12:3: executing "manifests" at <fail "no">: error calling fail: no'
    outcome: failed
