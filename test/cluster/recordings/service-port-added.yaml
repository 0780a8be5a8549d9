crossplane: 2
digest: ab109311d2ecaf14
xrs:
  XApp/team/service-port-added:
    outcome: synced
    updated:
      native: [spec.ports]
