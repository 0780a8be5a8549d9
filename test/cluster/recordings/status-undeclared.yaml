crossplane: 2
digest: e817b3cea151e062
xrs:
  XApp/team/status-undeclared:
    failures:
      .: "cannot compose resources: cannot apply composite resource status: failed to create typed patch object (team/status-undeclared; status-undeclared.example.org/v1, Kind=XApp): .status.phase: field not declared in schema"
    outcome: stalled
