crossplane: 2
digest: 65104823b5c4c79f
xrs:
  XApp/team/function-gone:
    failures:
      .: 'cannot compose resources: cannot run Composition pipeline step "ready": cannot get gRPC client connection for Function "function-gone-ready": cannot find an active FunctionRevision (a FunctionRevision with spec.desiredState: Active)'
    outcome: failed
