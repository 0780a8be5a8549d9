crossplane: 2
digest: 09a9f9a659c3c969
xrs:
  XApp/team/pause-lifted-alone:
    outcome: synced
