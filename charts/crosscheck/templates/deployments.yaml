{{- if .Values.service.enabled }}
{{- range $component := list "api" "worker" }}
{{- $isApi := eq $component "api" }}
{{- $own := get $.Values $component }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "crosscheck.metadata" (list $ $component) | nindent 2 }}
spec:
  replicas: {{ $own.replicas }}
  selector:
    matchLabels:
      {{- include "crosscheck.selector" (list $ $component) | nindent 6 }}
  template:
    metadata:
      {{- include "crosscheck.podMetadata" (list $ $component) | nindent 6 }}
    spec:
      # Longer than a render may take, so that stopping finishes the jobs in hand.
      terminationGracePeriodSeconds: {{ add ($.Values.settings.CROSSCHECK_RENDER_SECONDS | default 25) 10 }}
      # Gives the pod an init process, which reaps what a killed git leaves behind.
      shareProcessNamespace: true
      {{- include "crosscheck.pod" $ | nindent 6 }}
      containers:
        - name: {{ $component }}
          args: {{ $isApi | ternary "[serve, --no-worker]" "[worker]" }}
          ports:
            - { name: http, containerPort: 8080 }
          env:
            - { name: HOST, value: 0.0.0.0 }
            - { name: {{ $isApi | ternary "PORT" "CROSSCHECK_METRICS_PORT" }}, value: "8080" }
            - { name: CROSSCHECK_DATA_DIR, value: /data }
            {{- include "crosscheck.settings" $ | indent 12 }}
            {{- range $name, $source := $.Values.secrets }}
            - name: {{ quote $name }}
              valueFrom:
                secretKeyRef:
                  name: {{ $source.name | default $.Values.existingSecret | required "existingSecret must name a Secret" | quote }}
                  key: {{ $source.key | default $name | quote }}
                  {{- /* A source that is named, and then missing, is a mistake. */}}
                  optional: {{ and (not $source.name) (not $source.key) ($source.optional | default false) }}
            {{- end }}
          # The port opens once the migrations have run.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 900
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            {{- /* The API works without Redis, so that outage must not take it out of its Service. */}}
            httpGet: { path: {{ $isApi | ternary "/readyz?exclude=queue" "/readyz" | quote }}, port: http }
            timeoutSeconds: 10
          resources: {{ toJson $own.resources }}
          {{- include "crosscheck.container" $ | nindent 10 }}
{{- end }}
{{- end }}
