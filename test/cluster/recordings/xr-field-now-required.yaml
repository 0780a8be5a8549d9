crossplane: 2
digest: 02cec707216592d0
refusedAsNew:
  XApp/xr-field-now-required: 'XApp.xr-field-now-required.example.org "xr-field-now-required-twin" is invalid: spec.region: Required value'
xrs:
  XApp/xr-field-now-required:
    outcome: synced
