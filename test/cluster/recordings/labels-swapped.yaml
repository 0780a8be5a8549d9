crossplane: 2
digest: 99b4ffca3cb6c41c
xrs:
  XApp/labels-swapped:
    outcome: synced
