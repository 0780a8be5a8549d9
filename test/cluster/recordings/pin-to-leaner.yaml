crossplane: 2
digest: 225491e61ed996c3
xrs:
  XApp/team/pin-to-leaner:
    deleted: [bucket]
    outcome: synced
