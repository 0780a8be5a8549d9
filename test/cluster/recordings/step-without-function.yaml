crossplane: 2
digest: 902178544888ef91
refused:
  Composition/step-without-function: 'Composition.apiextensions.crossplane.io "step-without-function" is invalid: [spec.pipeline[1].functionRef: Required value, <nil>: Invalid value: null: some validation rules were not checked because the object was invalid; correct the existing errors to complete validation]'
xrs:
  XApp/team/step-without-function:
    outcome: synced
