crossplane: 2
digest: 3370b89e216702a5
refused:
  Function/function-without-registry-templates: "Function.pkg.crossplane.io \"function-without-registry-templates\" is invalid: spec.package: Invalid value: \"string\": must be a fully qualified image name, including the registry, repository, and tag or digest. For example, 'registry.example.com/repo/package:tag' or 'registry.example.com/repo/package[:tag]@sha256:1234567890abcdef1234567890abcdef1234567890abcdef1234567890abcdef'."
xrs:
  XApp/team/function-without-registry:
    outcome: synced
