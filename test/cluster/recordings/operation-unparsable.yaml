crossplane: 2
digest: db7638ef20334565
failedOperations:
  CronOperation/operation-unparsable: 'pipeline step "templates" returned a fatal result: invalid function input: cannot parse the provided templates: template: manifests:2: missing value for if'
xrs:
  XApp/team/operation-unparsable:
    outcome: synced
