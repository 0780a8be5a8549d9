crossplane: 2
digest: 9f6996fa10df2857
xrs:
  XApp/kind-changed:
    abandoned: [database]
    created: [database]
    outcome: synced
