# Build it from the project's Dockerfile, and push it where the cluster can pull it.
image:
  repository: crosscheck
  # The chart's appVersion, if empty.
  tag: ""
  pullSecrets: []

# A Secret with these settings as its keys. The first three are required.
existingSecret: crosscheck
# To take one from elsewhere: DATABASE_URL: { name: postgres-app, key: uri }
secrets:
  DATABASE_URL: {}
  CROSSCHECK_ENCRYPTION_KEY: {}
  CROSSCHECK_ADMIN_TOKEN: {}
  REDIS_URL: { optional: true }
  CROSSCHECK_NEW_ENCRYPTION_KEY: { optional: true }
  CROSSCHECK_OIDC_CLIENT_SECRET: { optional: true }

# The variables of docs/deployment.md, and any others, such as HTTPS_PROXY. A list is joined with commas.
settings:
  # The address of the Ingress, if empty.
  CROSSCHECK_PUBLIC_URL: ""
  CROSSCHECK_REGISTRIES: ""
  CROSSCHECK_CACHE_DIR: ""
  DOCKER_CONFIG: ""
  CROSSCHECK_FUNCTIONS: ""
  CROSSCHECK_RUN_FUNCTIONS: ""
  # Not the default, which follows the node's cores and not the pod's memory.
  CROSSCHECK_CONCURRENCY: 2
  CROSSCHECK_RENDER_SECONDS: ""
  CROSSCHECK_RENDER_MEGABYTES: ""
  CROSSCHECK_RATE_LIMIT: ""
  CROSSCHECK_QUEUE_LIMIT: ""
  CROSSCHECK_LOG_LEVEL: ""
  CROSSCHECK_OIDC_ISSUER: ""
  CROSSCHECK_OIDC_CLIENT_ID: ""
  CROSSCHECK_OIDC_SCOPES: ""
  CROSSCHECK_OIDC_GROUPS_CLAIM: ""
  CROSSCHECK_OIDC_ADMINS: ""
  CROSSCHECK_OIDC_SESSION_HOURS: ""

service:
  # False leaves out the API and the workers, for a cluster that only sends snapshots.
  enabled: true
  type: ClusterIP
  port: 80

api:
  replicas: 1
  resources:
    requests: { cpu: 100m, memory: 512Mi }

worker:
  replicas: 2
  resources:
    requests: { cpu: "1", memory: 1Gi }

ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

snapshot:
  enabled: false
  schedule: "17 * * * *"
  # This release's API, if empty.
  server: ""
  # This cluster's name in reports.
  cluster: ""
  # A token of the project, with the role "snapshot".
  token: { name: crosscheck-snapshot, key: token }
  # Its Compositions tell which kinds to export.
  repository:
    url: ""
    # The default branch, if empty.
    branch: ""
    folder: .
    # A Secret with the keys "username" and "password", if the repository is private.
    existingSecret: ""
  # The job may list every kind in these groups. Name those of the XRs and of what they compose.
  apiGroups: []
  # Single kinds that it may list, as kubectl names them: services, deployments.apps.
  kinds: []
  resources:
    requests: { cpu: 100m, memory: 512Mi }

# The rest is for every pod. Volumes bring the files that settings name.
volumes: []
volumeMounts: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile: { type: RuntimeDefault }
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
