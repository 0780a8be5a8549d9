crossplane: 2
digest: 30c84fb574d08703
xrs:
  App/team/detail-fixed-value:
    connection:
      keys: [listener]
      written: [listener]
    outcome: synced
