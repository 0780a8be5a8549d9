crossplane: 2
digest: 1fc27151aa2bdf11
refused:
  CronOperation/operation-unscheduled: 'CronOperation.ops.crossplane.io "operation-unscheduled" is invalid: [spec.schedule: Required value, <nil>: Invalid value: null: some validation rules were not checked because the object was invalid; correct the existing errors to complete validation]'
xrs:
  XApp/team/operation-unscheduled:
    outcome: synced
