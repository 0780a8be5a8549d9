crossplane: 2
digest: 6847524be1f5fc8b
refused:
  XApp/team/xr-value-outside-enum: 'XApp.xr-value-outside-enum.example.org "xr-value-outside-enum" is invalid: spec.size: Unsupported value: "large": supported values: "small"'
xrs:
  XApp/team/xr-value-outside-enum:
    outcome: synced
