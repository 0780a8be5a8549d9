crossplane: 2
digest: d081ca6ea6fde026
xrs:
  XApp/team/label-too-long:
    failures:
      .: Waiting for the next reconcile
    outcome: failed
