crossplane: 2
digest: b6b0e1d9edf13d3e
xrs:
  XApp/pause-begun:
    outcome: paused
