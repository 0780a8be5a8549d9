{{- if .Values.snapshot.enabled }}
{{- $groups := .Values.snapshot.apiGroups | default list }}
{{- if or (not $groups) (has "" $groups) (has "*" $groups) }}
{{- fail `snapshot.apiGroups must name the groups of your XRs and resources. "" and "*" would include Secrets: use snapshot.kinds for core kinds` }}
{{- end }}
{{- /* These two are in no namespace, so their name has the release's. */}}
{{- $role := printf "%s-snapshot:%s" (include "crosscheck.name" .) .Release.Namespace | quote }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "crosscheck.metadata" (list . "snapshot") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $role }}
rules:
  - { apiGroups: [apiextensions.crossplane.io], resources: [environmentconfigs, compositionrevisions], verbs: [list] }
  - { apiGroups: [pkg.crossplane.io], resources: [locks], verbs: [list] }
  - { apiGroups: {{ toJson $groups }}, resources: ["*"], verbs: [list] }
  {{- range .Values.snapshot.kinds }}
  {{- $parts := splitn "." 2 . }}
  - { apiGroups: [{{ $parts._1 | default "" | quote }}], resources: [{{ quote $parts._0 }}], verbs: [list] }
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $role }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $role }} }
subjects:
  - kind: ServiceAccount
    name: {{ include "crosscheck.name" . }}-snapshot
    namespace: {{ quote .Release.Namespace }}
{{- end }}
