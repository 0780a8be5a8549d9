crossplane: 2
digest: 3987430d978a85de
xrs:
  XApp/seed-29:
    created: [part, part/alpha]
    outcome: synced
    updated:
      alpha: [spec.forProvider.owner]
