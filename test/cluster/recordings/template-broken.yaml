crossplane: 2
digest: e72d25da804748f8
xrs:
  XApp/team/template-broken:
    failures:
      .: 'cannot compose resources: pipeline step "templates" returned a fatal result: invalid function input: cannot parse the provided templates: template: manifests:12: unexpected {{end}}'
    outcome: failed
