/** Valid objects of Kubernetes' own kinds, each with edits that a Composition might make. An edit is a path and values. */

const labels = { app: 'shop', tier: 'web' };
const container = {
  name: 'app',
  image: 'registry.example.org/shop:1.2',
  ports: [{ name: 'http', containerPort: 8080 }],
  env: [
    { name: 'MODE', value: 'live' },
    { name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'shop', key: 'token' } } },
  ],
  resources: { requests: { cpu: '250m', memory: '1Gi' }, limits: { cpu: 1 } },
  volumeMounts: [{ name: 'settings', mountPath: '/etc/shop' }],
  livenessProbe: { httpGet: { port: 'http' } },
};
const podSpec = { containers: [container], volumes: [{ name: 'settings', configMap: { name: 'shop' } }] };
const template = { metadata: { labels }, spec: podSpec };
const workload = { selector: { matchLabels: { app: 'shop' } }, template };
const jobSpec = { template: { spec: { ...podSpec, restartPolicy: 'Never' } } };
const claimSpec = {
  accessModes: ['ReadWriteOnce'],
  storageClassName: 'fast',
  resources: { requests: { storage: '1Gi' } },
};
const backend = { service: { name: 'shop', port: { number: 80 } } };
const rule = { apiGroups: [''], resources: ['pods'], verbs: ['get'] };
const subjects = [
  { kind: 'ServiceAccount', name: 'shop', namespace: 'default' },
  { kind: 'User', name: 'ada' },
];
const RBAC = 'rbac.authorization.k8s.io';

const under = (prefix, edits) =>
  Object.fromEntries(Object.entries(edits).map(([path, values]) => [`${prefix}.${path}`, values]));

const podEdits = {
  ...under('containers[0]', {
    image: ['shop', 'shop:latest', 'localhost:5000/shop'],
    imagePullPolicy: ['Always', 'IfNotPresent', 'always'],
    terminationMessagePath: ['/dev/termination-log'],
    command: [['run'], ['run', 1], [null]],
    'ports[0].protocol': ['TCP', 'UDP', 'tcp'],
    'ports[0].name': ['http-metrics-port', 'web'],
    'ports[1]': [{ containerPort: 8080 }, { containerPort: 9090, name: 'http' }, { containerPort: 9090 }],
    'env[2]': [
      { name: 'MODE', value: 'x' },
      { name: 'a.b c', value: '' },
      { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
    ],
    'env[1].valueFrom.secretKeyRef.optional': [false, true],
    envFrom: [[{ secretRef: { name: 'shop' } }], [{}]],
    'resources.requests.memory': ['1024Mi', 1073741824, '1GB', '1.5Gi'],
    'resources.requests.cpu': [0.25, '2', 2],
    'resources.limits': [{ mem: '1Gi' }, { 'example.org/gpu': 1 }],
    'volumeMounts[0].readOnly': [false, true],
    'volumeMounts[0].subPath': ['a', '/a'],
    'livenessProbe.periodSeconds': [0, 10, 5],
    'livenessProbe.successThreshold': [1, 2],
    'livenessProbe.httpGet.path': ['/', '/healthz'],
    readinessProbe: [{ tcpSocket: { port: 8080 } }, { tcpSocket: { port: '8080' } }, { periodSeconds: 5 }],
    securityContext: [{}, { privileged: false }, { runAsUser: 0 }],
  }),
  'containers[1]': [
    { name: 'proxy', image: 'proxy' },
    { name: 'app', image: 'proxy' },
  ],
  initContainers: [[{ name: 'setup', image: 'setup' }], [{ name: 'app', image: 'setup' }]],
  'volumes[0].configMap.defaultMode': [420, 644, 256],
  'volumes[1]': [
    { name: 'tmp' },
    { name: 'tmp', emptyDir: {} },
    { name: 'tmp', emptyDir: null },
    { name: 'key', secret: { secretName: 'key' } },
  ],
  restartPolicy: ['Always', 'OnFailure'],
  dnsPolicy: ['ClusterFirst', 'Default'],
  hostNetwork: [false],
  securityContext: [{}, { fsGroup: 1000 }],
  serviceAccountName: ['default'],
  terminationGracePeriodSeconds: [30, 0],
  nodeSelector: [{ zone: 'a' }, { spot: true }],
  tolerations: [[{ operator: 'Exists' }], [{ key: 'a', operator: 'Exists', value: 'b' }]],
  imagePullSecrets: [[{ name: 'pull' }], ['pull']],
};
const workloadEdits = {
  ...under('spec.template.spec', podEdits),
  'spec.selector.matchLabels.tier': ['web', 'db'],
  'spec.selector.matchExpressions': [
    [{ key: 'tier', operator: 'In', values: ['web'] }],
    [{ key: 'tier', operator: 'DoesNotExist' }],
    [{ key: 'x', operator: 'NotIn', values: ['y'] }],
  ],
  'spec.template.metadata.annotations': [{ 'example.org/scrape': 'true' }, { port: 9090 }],
  'spec.template.metadata.creationTimestamp': [null],
  'spec.minReadySeconds': [5, 600],
  status: [{}, { observedGeneration: 1 }, { ready: true }],
};
const jobEdits = {
  ...under('template.spec', podEdits),
  'template.metadata.labels': [labels],
  parallelism: [1, 2],
  completions: [1, 2],
  backoffLimit: [0, 6],
  completionMode: ['Indexed', 'NonIndexed'],
  ttlSecondsAfterFinished: [0, 60],
  suspend: [true, false],
};
const dataEdits = {
  'data.more': ['YQ==', 'YQ', 'Y Q==', 'YQ==\n'],
  'data[a/b]': ['YQ=='],
  immutable: [true, true, false],
  status: [{}],
  spec: [{}],
};
const claimEdits = {
  volumeMode: ['Filesystem', 'Block'],
  storageClassName: ['slow'],
  accessModes: [['ReadWriteMany']],
  'resources.requests.storage': ['1024Mi', '500Mi'],
};
const bindingEdits = {
  'roleRef.apiGroup': [RBAC],
  'roleRef.kind': ['Role'],
  'subjects[0].apiGroup': [RBAC],
  'subjects[1].kind': ['Group'],
};
const roleEdits = {
  'rules[1]': [
    { nonResourceURLs: ['/metrics'], verbs: ['get'] },
    { ...rule, verbs: ['*'] },
  ],
};

const sample = (apiVersion, kind, plural, body, edits = {}) => ({
  plural,
  object: { apiVersion, kind, ...body },
  edits,
});

export const samples = [
  sample(
    'apps/v1',
    'Deployment',
    'deployments',
    { spec: { replicas: 2, ...workload } },
    {
      ...workloadEdits,
      'spec.strategy': [
        { type: 'Recreate' },
        { type: 'RollingUpdate' },
        { rollingUpdate: { maxSurge: 1, maxUnavailable: '10%' } },
        { rollingUpdate: { maxSurge: '1' } },
      ],
    },
  ),
  sample(
    'apps/v1',
    'Deployment',
    'deployments',
    { spec: { ...workload, strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: 0 } } } },
    {
      'spec.strategy': [{ type: 'Recreate' }, { type: 'Recreate', rollingUpdate: null }, { type: 'RollingUpdate' }],
      'spec.strategy.rollingUpdate.maxUnavailable': [0, 1],
    },
  ),
  sample(
    'apps/v1',
    'DaemonSet',
    'daemonsets',
    { spec: workload },
    { ...workloadEdits, 'spec.updateStrategy.type': ['OnDelete'] },
  ),
  sample(
    'apps/v1',
    'StatefulSet',
    'statefulsets',
    {
      spec: {
        ...workload,
        serviceName: 'shop',
        volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec }],
      },
    },
    {
      ...under('spec.volumeClaimTemplates[0].spec', claimEdits),
      'spec.volumeClaimTemplates[0].kind': ['PersistentVolumeClaim'],
      'spec.volumeClaimTemplates[0].status': [{}, { phase: 'Pending' }],
      'spec.volumeClaimTemplates[0].metadata.labels': [labels],
      'spec.template.spec.containers[0].volumeMounts[1]': [{ name: 'data', mountPath: '/data' }],
      'spec.podManagementPolicy': ['OrderedReady', 'Parallel'],
      'spec.updateStrategy.type': ['OnDelete', 'RollingUpdate'],
      'spec.revisionHistoryLimit': [3],
    },
  ),
  sample('batch/v1', 'Job', 'jobs', { spec: jobSpec }, under('spec', jobEdits)),
  sample('batch/v1', 'Job', 'jobs', { spec: { ...jobSpec, suspend: true } }, under('spec', jobEdits)),
  sample(
    'batch/v1',
    'CronJob',
    'cronjobs',
    { spec: { schedule: '0 3 * * *', jobTemplate: { spec: jobSpec } } },
    {
      ...under('spec.jobTemplate.spec', jobEdits),
      'spec.schedule': ['@daily', '0 0 3 * * *'],
      'spec.concurrencyPolicy': ['Forbid'],
    },
  ),
  sample('v1', 'Pod', 'pods', { spec: podSpec }, under('spec', podEdits)),
  sample(
    'v1',
    'Service',
    'services',
    { spec: { selector: labels, ports: [{ name: 'http', port: 80, targetPort: 8080 }] } },
    {
      'spec.type': ['ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName'],
      'spec.clusterIP': ['None'],
      'spec.externalName': ['db.example.org.'],
      'spec.ports[0].targetPort': ['http', '8080'],
      'spec.ports[1]': [
        { port: 443 },
        { name: 'tls', port: 443 },
        { name: 'dns', port: 80, protocol: 'UDP' },
        { name: 'again', port: 80 },
      ],
    },
  ),
  sample(
    'v1',
    'Service',
    'services',
    { spec: { clusterIP: 'None', ports: [{ port: 5432 }] } },
    { 'spec.type': ['NodePort', 'LoadBalancer'] },
  ),
  sample(
    'v1',
    'Service',
    'services',
    { spec: { type: 'ExternalName', externalName: 'db.example.org' } },
    { 'spec.type': ['ClusterIP'], 'spec.clusterIP': ['None'] },
  ),
  sample(
    'v1',
    'ConfigMap',
    'configmaps',
    { data: { mode: 'live' } },
    { ...dataEdits, binaryData: [{ mode: 'YQ==' }, { logo: 'YQ==' }] },
  ),
  sample('v1', 'ConfigMap', 'configmaps', { immutable: true, data: { mode: 'live' } }, dataEdits),
  sample(
    'v1',
    'Secret',
    'secrets',
    { data: { token: 'YWJj' }, stringData: { user: 'ada' } },
    {
      ...dataEdits,
      type: ['Opaque', 'kubernetes.io/tls', 'kubernetes.io/basic-auth', 'example.org/own'],
      'stringData.password': ['x'],
    },
  ),
  sample(
    'v1',
    'Secret',
    'secrets',
    { immutable: true, type: 'kubernetes.io/dockerconfigjson', stringData: { '.dockerconfigjson': '{}' } },
    {
      data: [{ '.dockerconfigjson': 'e30=' }],
    },
  ),
  sample('v1', 'PersistentVolumeClaim', 'persistentvolumeclaims', { spec: claimSpec }, under('spec', claimEdits)),
  sample(
    'v1',
    'PersistentVolume',
    'persistentvolumes',
    {
      spec: {
        accessModes: ['ReadWriteMany'],
        capacity: { storage: '5Gi' },
        csi: { driver: 'files.example.org', volumeHandle: 'fs-1' },
      },
    },
    {
      'spec.csi.readOnly': [false, true],
      'spec.persistentVolumeReclaimPolicy': ['Delete'],
      'spec.volumeMode': ['Filesystem', 'Block'],
    },
  ),
  sample('v1', 'ServiceAccount', 'serviceaccounts', { secrets: [{ name: 'a' }], automountServiceAccountToken: false }),
  sample('v1', 'Namespace', 'namespaces', {}, { spec: [{}], 'metadata.namespace': ['default'] }),
  sample('v1', 'ResourceQuota', 'resourcequotas', { spec: { hard: { pods: 10, 'limits.memory': '4Gi' } } }),
  sample('v1', 'LimitRange', 'limitranges', { spec: { limits: [{ type: 'Container', default: { cpu: '500m' } }] } }),
  sample(`${RBAC}/v1`, 'Role', 'roles', { rules: [rule] }, roleEdits),
  sample(
    `${RBAC}/v1`,
    'ClusterRole',
    'clusterroles',
    { rules: [rule] },
    { ...roleEdits, 'metadata.namespace': ['default'] },
  ),
  sample(
    `${RBAC}/v1`,
    'RoleBinding',
    'rolebindings',
    { roleRef: { kind: 'ClusterRole', name: 'view' }, subjects },
    bindingEdits,
  ),
  sample(
    `${RBAC}/v1`,
    'ClusterRoleBinding',
    'clusterrolebindings',
    { roleRef: { kind: 'ClusterRole', name: 'view' }, subjects },
    bindingEdits,
  ),
  sample(
    'networking.k8s.io/v1',
    'Ingress',
    'ingresses',
    {
      spec: {
        ingressClassName: 'edge',
        tls: [{ hosts: ['shop.example.org'] }],
        rules: [{ host: 'shop.example.org', http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
      },
    },
    {
      'spec.rules[0].host': ['*.example.org', 'https://shop.example.org'],
      'spec.rules[0].http.paths[0].backend': [
        { serviceName: 'shop', servicePort: 80 },
        { service: { name: 'shop', port: { name: 'http' } } },
      ],
      'spec.defaultBackend': [backend],
    },
  ),
  sample('networking.k8s.io/v1', 'NetworkPolicy', 'networkpolicies', {
    spec: {
      podSelector: {},
      policyTypes: ['Ingress'],
      ingress: [{ from: [{ podSelector: { matchLabels: labels } }], ports: [{ port: 80 }] }],
    },
  }),
  sample(
    'networking.k8s.io/v1',
    'IngressClass',
    'ingressclasses',
    { spec: { controller: 'example.org/edge' } },
    { 'spec.controller': ['example.org/other'] },
  ),
  sample(
    'storage.k8s.io/v1',
    'StorageClass',
    'storageclasses',
    { provisioner: 'disks.example.org', parameters: { type: 'ssd' } },
    {
      reclaimPolicy: ['Delete', 'Retain'],
      volumeBindingMode: ['Immediate', 'WaitForFirstConsumer'],
      allowVolumeExpansion: [true],
    },
  ),
  sample(
    'scheduling.k8s.io/v1',
    'PriorityClass',
    'priorityclasses',
    { value: 100, description: 'urgent' },
    { preemptionPolicy: ['PreemptLowerPriority', 'Never'] },
  ),
  sample(
    'autoscaling/v2',
    'HorizontalPodAutoscaler',
    'horizontalpodautoscalers',
    {
      spec: {
        scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'shop' },
        minReplicas: 2,
        maxReplicas: 5,
      },
    },
    {
      'spec.targetCPUUtilizationPercentage': [80],
      'spec.metrics': [
        [{ type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } } }],
      ],
    },
  ),
  sample(
    'policy/v1',
    'PodDisruptionBudget',
    'poddisruptionbudgets',
    { spec: { minAvailable: 1, selector: { matchLabels: labels } } },
    { 'spec.maxUnavailable': ['10%'], 'spec.minAvailable': ['50%'] },
  ),
];
