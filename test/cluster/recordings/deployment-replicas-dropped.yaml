crossplane: 2
digest: 8815ab0608f4036b
xrs:
  XApp/team/deployment-replicas-dropped:
    outcome: synced
    updated:
      native: [spec.replicas]
