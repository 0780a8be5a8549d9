crossplane: 2
digest: f93c0fe4d95741c5
refused:
  Composition/step-input-without-kind: 'Composition.apiextensions.crossplane.io "step-input-without-kind" is invalid: [spec.pipeline[1].input.apiVersion: Required value, spec.pipeline[1].input.kind: Required value, <nil>: Invalid value: null: some validation rules were not checked because the object was invalid; correct the existing errors to complete validation]'
xrs:
  XApp/team/step-input-without-kind:
    outcome: synced
