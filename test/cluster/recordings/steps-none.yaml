crossplane: 2
digest: b1ad4cc17e8f0814
refused:
  Composition/steps-none: 'Composition.apiextensions.crossplane.io "steps-none" is invalid: spec: Invalid value: "object": an array of pipeline steps is required in Pipeline mode'
xrs:
  XApp/team/steps-none:
    outcome: paused
