crossplane: 2
digest: 6894c478cda669ed
xrs:
  XApp/team/activation-added:
    created: [lever]
    outcome: synced
