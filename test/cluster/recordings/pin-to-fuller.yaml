crossplane: 2
digest: 97d7337077140c59
xrs:
  XApp/pin-to-fuller:
    created: [bucket]
    outcome: synced
