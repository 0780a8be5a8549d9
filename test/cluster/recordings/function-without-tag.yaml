crossplane: 2
digest: 9ceaec59d5bbd2b1
refused:
  Function/function-without-tag-templates: "Function.pkg.crossplane.io \"function-without-tag-templates\" is invalid: spec.package: Invalid value: \"string\": must be a fully qualified image name, including the registry, repository, and tag or digest. For example, 'registry.example.com/repo/package:tag' or 'registry.example.com/repo/package[:tag]@sha256:1234567890abcdef1234567890abcdef1234567890abcdef1234567890abcdef'."
xrs:
  XApp/team/function-without-tag:
    outcome: synced
