crossplane: 2
digest: 34b12fc6304e53c5
xrs:
  XApp/team/seed-36:
    abandoned: [gamma]
    created: [gamma]
    deleted: [alpha]
    outcome: synced
    updated:
      beta: [spec.forProvider.label]
