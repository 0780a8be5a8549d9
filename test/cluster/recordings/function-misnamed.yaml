crossplane: 2
digest: 47ea7fe14bf71f56
xrs:
  XApp/team/function-misnamed:
    failures:
      .: 'cannot compose resources: cannot run Composition pipeline step "ready": cannot get gRPC client connection for Function "function-misnamed-auto-ready": cannot find an active FunctionRevision (a FunctionRevision with spec.desiredState: Active)'
    outcome: failed
