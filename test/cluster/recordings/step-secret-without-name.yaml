crossplane: 2
digest: ded7346043829bff
refused:
  Composition/step-secret-without-name: 'Composition.apiextensions.crossplane.io "step-secret-without-name" is invalid: spec.pipeline[1].credentials[0]: Invalid value: "object": the Secret source requires a secretRef'
xrs:
  XApp/team/step-secret-without-name:
    outcome: synced
