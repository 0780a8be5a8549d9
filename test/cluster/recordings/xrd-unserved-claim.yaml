crossplane: 2
digest: 86195af0c8468004
refused:
  App/team/xrd-unserved-claim: no matches for kind "App" in version "xrd-unserved-claim.example.org/v1"
xrs:
  App/team/xrd-unserved-claim:
    outcome: stalled
