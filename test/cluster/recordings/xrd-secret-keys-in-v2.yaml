crossplane: 2
digest: 844d3883cc0f0078
refused:
  CompositeResourceDefinition/xapps.xrd-secret-keys-in-v2.example.org: "CompositeResourceDefinition.apiextensions.crossplane.io \"xapps.xrd-secret-keys-in-v2.example.org\" is invalid: spec: Invalid value: \"object\": XR connection secrets aren't supported in apiextensions.crossplane.io/v2"
xrs:
  XApp/xrd-secret-keys-in-v2:
    outcome: synced
