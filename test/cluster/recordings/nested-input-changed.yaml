crossplane: 2
digest: aa4450d48f150a45
xrs:
  XApp/team/nested-input-changed:
    outcome: synced
    updated:
      inner: [spec.size]
      inner/database: [spec.forProvider.size]
