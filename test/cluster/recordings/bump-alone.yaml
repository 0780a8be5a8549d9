crossplane: 2
digest: b16ebba5469a08a4
xrs:
  XApp/team/bump-alone:
    outcome: synced
