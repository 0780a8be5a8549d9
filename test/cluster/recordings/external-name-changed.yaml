crossplane: 2
digest: a6e280bd400fe6df
xrs:
  XApp/team/external-name-changed:
    outcome: synced
    updated:
      database: ["metadata.annotations[crossplane.io/external-name]"]
