crossplane: 2
digest: d899f57dab3d1df4
xrs:
  XApp/team/role-binding-role:
    failures:
      .: "Unsynced resources: native"
      native: 'cannot apply composed resource "native": RoleBinding.rbac.authorization.k8s.io "role-binding-role-*" is invalid: roleRef: Invalid value: {"APIGroup":"rbac.authorization.k8s.io","Kind":"Role","Name":"editor"}: cannot change roleRef'
    outcome: failed
