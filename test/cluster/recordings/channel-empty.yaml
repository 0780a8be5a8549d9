crossplane: 2
digest: 012066ad693f8bd5
xrs:
  XApp/team/channel-empty:
    failures:
      .: "cannot fetch Composition: no compatible CompositionRevisions found"
    outcome: failed
