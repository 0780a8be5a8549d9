crossplane: 2
digest: 6851449a90375074
terminating: [CompositeResourceDefinition/xapps.xrd-gone-namespaced.example.org]
xrs:
  XApp/team/xrd-gone-namespaced:
    outcome: synced
