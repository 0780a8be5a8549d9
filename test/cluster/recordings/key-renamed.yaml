crossplane: 2
digest: 5a5718df0819a958
xrs:
  XApp/team/key-renamed:
    created: [main]
    deleted: [database]
    outcome: synced
