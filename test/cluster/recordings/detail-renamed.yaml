crossplane: 2
digest: f3d58352cd0a586e
xrs:
  App/team/detail-renamed:
    connection:
      keys: [hostname, server]
      written: [server]
    outcome: synced
