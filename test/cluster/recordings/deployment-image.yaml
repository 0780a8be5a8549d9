crossplane: 2
digest: bb6d55088dd4d73e
xrs:
  XApp/team/deployment-image:
    outcome: synced
    updated:
      native: [spec.template.spec.containers]
