{{- if .Values.service.enabled }}
apiVersion: v1
kind: Service
metadata:
  {{- include "crosscheck.metadata" (list . "api") | nindent 2 }}
spec:
  type: {{ quote .Values.service.type }}
  selector:
    {{- include "crosscheck.selector" (list . "api") | nindent 4 }}
  ports:
    - { name: http, port: {{ .Values.service.port }}, targetPort: http }
{{- end }}
