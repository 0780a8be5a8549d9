{{- if .Values.snapshot.enabled }}
{{- $name := print (include "crosscheck.name" .) "-snapshot" }}
{{- $own := .Values.snapshot }}
{{- $url := required "snapshot.repository.url must be set" $own.repository.url }}
{{- $server := $own.server }}
{{- if and (not $server) .Values.service.enabled }}
{{- $server = printf "http://%s-api.%s.svc:%v" (include "crosscheck.name" .) .Release.Namespace .Values.service.port }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "crosscheck.metadata" (list . "snapshot") | nindent 2 }}
data:
  # Its paths are relative to its own folder, where the pod has the token and the certificate too.
  kubeconfig: |
    apiVersion: v1
    kind: Config
    clusters:
      - { name: here, cluster: { server: "https://kubernetes.default.svc", certificate-authority: ca.crt } }
    users:
      - { name: here, user: { tokenFile: token } }
    contexts:
      - { name: here, context: { cluster: here, user: here } }
---
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "crosscheck.metadata" (list . "snapshot") | nindent 2 }}
spec:
  schedule: {{ quote $own.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      # A job that hangs would keep all later ones from starting.
      activeDeadlineSeconds: 3000
      template:
        metadata:
          {{- include "crosscheck.podMetadata" (list . "snapshot") | nindent 10 }}
        spec:
          restartPolicy: Never
          serviceAccountName: {{ $name }}
          {{- include "crosscheck.pod" . | nindent 10 }}
            - name: cluster
              projected:
                sources:
                  - serviceAccountToken: { path: token }
                  - configMap: { name: kube-root-ca.crt }
                  - configMap: { name: {{ $name }} }
          initContainers:
            - name: clone
              command: [git]
              args:
                {{- if $own.repository.existingSecret }}
                {{- $parts := urlParse $url }}
                # Only for this host, and not for a submodule's.
                - -c
                - 'credential.{{ $parts.scheme }}://{{ $parts.host }}.helper=!f() { printf "username=%s\npassword=%s\n" "$GIT_USERNAME" "$GIT_PASSWORD"; }; f'
                {{- end }}
                - clone
                - --depth=1
                - --recurse-submodules
                {{- with $own.repository.branch }}
                - {{ include "crosscheck.text" (print "--branch=" .) }}
                {{- end }}
                - --
                - {{ include "crosscheck.text" $url }}
                - /data/repository
              env:
                - { name: GIT_TERMINAL_PROMPT, value: "0" }
                {{- include "crosscheck.settings" . | indent 16 }}
                {{- with $own.repository.existingSecret }}
                - { name: GIT_USERNAME, valueFrom: { secretKeyRef: { name: {{ quote . }}, key: username } } }
                - { name: GIT_PASSWORD, valueFrom: { secretKeyRef: { name: {{ quote . }}, key: password } } }
                {{- end }}
              resources: {{ toJson $own.resources }}
              {{- include "crosscheck.container" . | nindent 14 }}
          containers:
            - name: snapshot
              args:
                - snapshot
                - --context=here
                - {{ include "crosscheck.text" (print "--dir=/data/repository/" $own.repository.folder) }}
                - {{ include "crosscheck.text" (print "--cluster=" (required "snapshot.cluster must name this cluster" $own.cluster)) }}
                - {{ include "crosscheck.text" (print "--server=" (required "snapshot.server must be set without the service" $server)) }}
              env:
                - { name: KUBECONFIG, value: /cluster/kubeconfig }
                - { name: KUBECACHEDIR, value: /tmp/kubectl }
                - { name: CROSSCHECK_TOKEN, valueFrom: { secretKeyRef: {{ toJson $own.token }} } }
                {{- include "crosscheck.settings" . | indent 16 }}
              resources: {{ toJson $own.resources }}
              {{- include "crosscheck.container" . | nindent 14 }}
                - { name: cluster, mountPath: /cluster, readOnly: true }
{{- end }}
