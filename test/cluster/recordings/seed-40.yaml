crossplane: 2
digest: 32dcd5bc8aef6273
xrs:
  App/team/seed-40:
    outcome: synced
    updated:
      alpha: ["metadata.annotations[crossplane.io/external-name]", spec.forProvider.label.blue, spec.forProvider.label.shared]
