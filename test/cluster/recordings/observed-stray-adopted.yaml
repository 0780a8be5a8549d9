crossplane: 2
digest: 7d213717077005ad
xrs:
  XApp/observed-stray-adopted:
    outcome: synced
