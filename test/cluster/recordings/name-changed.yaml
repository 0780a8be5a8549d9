crossplane: 2
digest: bf48d584fc18c831
xrs:
  XApp/team/name-changed:
    outcome: synced
