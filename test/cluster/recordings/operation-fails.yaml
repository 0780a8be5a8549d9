crossplane: 2
digest: 6806657117ee4c9d
failedOperations:
  Operation/operation-fails: 'pipeline step "templates" returned a fatal result: cannot execute template: template: manifests:2:3: executing "manifests" at <fail "no">: error calling fail: no'
xrs:
  XApp/team/operation-fails:
    outcome: synced
