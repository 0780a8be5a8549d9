crossplane: 2
digest: f9417d3865357891
xrs:
  XApp/team/written-at-new-version:
    outcome: synced
