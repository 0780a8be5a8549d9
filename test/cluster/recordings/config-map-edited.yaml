crossplane: 2
digest: 9e90908b41ba97f8
xrs:
  XApp/team/config-map-edited:
    outcome: synced
    updated:
      native: [data.a, data.b]
