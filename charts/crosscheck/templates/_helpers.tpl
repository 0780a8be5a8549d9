{{/* Short enough for a CronJob's name, with its suffix. */}}
{{- define "crosscheck.name" -}}
{{- contains "crosscheck" .Release.Name | ternary .Release.Name (print .Release.Name "-crosscheck") | trunc 43 | trimSuffix "-" }}
{{- end }}

{{/* These two take the root and a component. */}}
{{- define "crosscheck.selector" -}}
app.kubernetes.io/name: crosscheck
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "crosscheck.metadata" -}}
name: {{ include "crosscheck.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "crosscheck.selector" . | nindent 2 }}
{{- end }}

{{- define "crosscheck.podMetadata" -}}
labels:
  {{- merge (include "crosscheck.selector" . | fromYaml) (first .).Values.podLabels | toYaml | nindent 2 }}
annotations: {{ toJson (first .).Values.podAnnotations }}
{{- end }}

{{/* It ends in the list of volumes, so that a pod can add its own. */}}
{{- define "crosscheck.pod" -}}
automountServiceAccountToken: false
# Kubernetes would set variables that are named after Services, which can clash with settings.
enableServiceLinks: false
securityContext: {{ toJson .Values.podSecurityContext }}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
affinity: {{ toJson .Values.affinity }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
volumes:
  - { name: data, emptyDir: {} }
  - { name: tmp, emptyDir: {} }
  {{- range .Values.volumes }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{/* It ends in the list of mounts. */}}
{{- define "crosscheck.container" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
securityContext: {{ toJson .Values.securityContext }}
volumeMounts:
  - { name: data, mountPath: /data }
  - { name: tmp, mountPath: /tmp }
  {{- range .Values.volumeMounts }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{/* A value as text. Helm would print a million as 1e+06, and Kubernetes would expand $(NAME). */}}
{{- define "crosscheck.text" -}}
{{- $text := kindIs "string" . | ternary . (kindIs "slice" . | ternary (join "," .) (toJson .)) }}
{{- replace "$" "$$" $text | toJson }}
{{- end }}

{{- define "crosscheck.settings" -}}
{{- $settings := deepCopy .Values.settings }}
{{- with .Values.ingress }}
{{- if and .enabled (not $settings.CROSSCHECK_PUBLIC_URL) }}
{{- $_ := set $settings "CROSSCHECK_PUBLIC_URL" (print "https://" .host) }}
{{- end }}
{{- end }}
{{- range $name, $value := $settings }}
{{- if has $name (list "HOST" "PORT" "CROSSCHECK_METRICS_PORT" "CROSSCHECK_DATA_DIR") }}
{{- fail (printf "settings.%s is set by the chart" $name) }}
{{- end }}
{{- if ne (toString $value) "" }}
{{- if hasKey $.Values.secrets $name }}
{{- fail (printf "settings.%s is secret: make it a key of existingSecret" $name) }}
{{- end }}
- { name: {{ quote $name }}, value: {{ include "crosscheck.text" $value }} }
{{- end }}
{{- end }}
{{- end }}
