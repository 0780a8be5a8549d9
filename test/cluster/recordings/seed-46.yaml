crossplane: 2
digest: 74bb198ba33117d4
xrs:
  XApp/seed-46:
    outcome: synced
