crossplane: 2
digest: a1d87ea2f7e3dd28
xrs:
  XApp/team/external-name-observed:
    outcome: synced
    updated:
      database: ["metadata.annotations[crossplane.io/external-name]"]
