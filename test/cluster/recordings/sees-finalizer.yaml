crossplane: 2
digest: 9ec7f73cd5be6624
xrs:
  XApp/sees-finalizer:
    outcome: synced
