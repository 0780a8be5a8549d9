crossplane: 2
digest: 2dffdf76e62808f4
xrs:
  XApp/team/pause-kept:
    outcome: paused
