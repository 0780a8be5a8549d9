crossplane: 2
digest: bb40a78a1bc35762
xrs:
  XApp/team/config-map-bad-key:
    failures:
      .: "Unsynced resources: native"
      native: "cannot apply composed resource \"native\": ConfigMap \"config-map-bad-key-*\" is invalid: data[a b]: Invalid value: \"a b\": a valid config key must consist of alphanumeric characters, '-', '_' or '.' (e.g. 'key.name',  or 'KEY_NAME',  or 'key-name', regex used for validation is '[-._a-zA-Z0-9]+')"
    outcome: failed
