crossplane: 2
digest: 4a3d0efca7041ef6
refused:
  XApp/team/xr-immutable-field-edited: 'XApp.xr-immutable-field-edited.example.org "xr-immutable-field-edited" is invalid: spec.size: Invalid value: "string": failed rule: self == oldSelf'
xrs:
  XApp/team/xr-immutable-field-edited:
    outcome: synced
