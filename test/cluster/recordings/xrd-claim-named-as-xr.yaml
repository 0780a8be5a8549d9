crossplane: 2
digest: 947f5bec37c758ae
refused:
  CompositeResourceDefinition/xapps.xrd-claim-named-as-xr.example.org: 'cannot render composite resource claim CustomResourceDefinition: invalid resource claim names: "XApp" conflicts with composite resource name'
xrs:
  XApp/xrd-claim-named-as-xr:
    outcome: synced
