import { database, emit, NAMESPACE, pair, templates } from './kit.ts';

const composing = (resource, flavour = 'namespaced') => ({
  flavour,
  pipeline: templates(database(), emit('native', resource)),
});
const edit = (name, before, after, flavour?) => pair(name, composing(before, flavour), composing(after, flavour));
const add = (name, resource, flavour = 'namespaced') =>
  pair(name, { flavour, pipeline: templates(database()) }, composing(resource, flavour));

/** The resource is right only once the XR has the status that the same template gives it. */
const throughStatus = (resource) => ({
  pipeline: templates(
    database(),
    emit('native', resource),
    '---\n{{ pick $xr "apiVersion" "kind" | toYaml }}\nstatus: {address: default}',
  ),
});

const pod = (labels, container = {}, spec = {}) => ({
  metadata: { labels },
  spec: { containers: [{ name: 'app', image: 'app:1', ...container }], ...spec },
});
const workload = (kind, { labels = { app: 'a' }, container, ...spec } = {}) => ({
  apiVersion: 'apps/v1',
  kind,
  spec: { selector: { matchLabels: labels }, template: pod(labels, container), ...spec },
});
const deployment = (options?) => workload('Deployment', options);
const job = (image) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  spec: { template: pod({}, { image }, { restartPolicy: 'Never' }) },
});
const configMap = (data, more = {}) => ({ apiVersion: 'v1', kind: 'ConfigMap', data, ...more });
const secret = (more) => ({ apiVersion: 'v1', kind: 'Secret', ...more });
const service = (spec) => ({
  apiVersion: 'v1',
  kind: 'Service',
  spec: { selector: { app: 'a' }, ports: [{ port: 80 }], ...spec },
});
const RBAC = 'rbac.authorization.k8s.io';
const binding = (name) => ({
  apiVersion: `${RBAC}/v1`,
  kind: 'RoleBinding',
  roleRef: { apiGroup: RBAC, kind: 'Role', name },
});
const storageClass = (type) => ({
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  provisioner: 'disks.example.org',
  parameters: { type },
});
const inTeam = { metadata: { namespace: NAMESPACE } };

/** Kubernetes' own kinds. */
export const nativeKinds = [
  edit('deployment-selector-widened', deployment(), deployment({ labels: { app: 'a', tier: 'web' } })),
  edit('deployment-selector-unmatched', deployment(), deployment({ template: pod({ app: 'b' }) })),
  edit('deployment-image', deployment(), deployment({ container: { image: 'app:2' } })),
  edit('deployment-replicas-dropped', deployment({ replicas: 3 }), deployment()),
  edit('deployment-default-spelt-out', deployment(), deployment({ replicas: 1 })),
  edit('deployment-env-number', deployment(), deployment({ container: { env: [{ name: 'PORT', value: 80 }] } })),
  edit(
    'deployment-env-twice',
    deployment(),
    deployment({
      container: {
        env: [
          { name: 'A', value: '1' },
          { name: 'A', value: '2' },
        ],
      },
    }),
  ),
  edit('deployment-unknown-field', deployment(), deployment({ replica: 2 })),
  edit(
    'deployment-bad-quantity',
    deployment(),
    deployment({ container: { resources: { limits: { memory: '1GB' } } } }),
  ),
  edit(
    'deployment-same-quantity',
    deployment({ container: { resources: { limits: { cpu: '1' } } } }),
    deployment({ container: { resources: { limits: { cpu: '1000m' } } } }),
  ),
  edit(
    'stateful-set-service-name',
    workload('StatefulSet', { serviceName: 'a' }),
    workload('StatefulSet', { serviceName: 'b' }),
  ),
  edit('daemon-set-selector', workload('DaemonSet'), workload('DaemonSet', { labels: { app: 'b' } })),
  edit('job-image', job('task:1'), job('task:2')),
  edit('config-map-edited', configMap({ a: '1', b: '2' }), configMap({ a: '3' })),
  edit('config-map-boolean', configMap({ debug: 'true' }), configMap({ debug: true })),
  edit('config-map-immutable', configMap({ a: '1' }, { immutable: true }), configMap({ a: '2' }, { immutable: true })),
  edit(
    'config-map-moved',
    configMap({ a: '1' }, inTeam),
    configMap({ a: '1' }, { metadata: { namespace: 'default' } }),
    'cluster',
  ),
  add('config-map-nowhere', configMap({ a: '1' }), 'legacy'),
  add('config-map-placed', configMap({ a: '1' }, inTeam), 'cluster'),
  add('config-map-bad-key', configMap({ 'a b': '1' })),
  add('secret-not-base64', secret({ data: { password: 'plain text!' } })),
  add('secret-nowhere', secret({ stringData: { a: '1' } }), 'claim'),
  edit(
    'secret-type',
    secret({ stringData: { username: 'a' } }),
    secret({ type: 'kubernetes.io/basic-auth', stringData: { username: 'a' } }),
  ),
  edit(
    'service-port-added',
    service({ ports: [{ name: 'a', port: 80 }] }),
    service({
      ports: [
        { name: 'a', port: 80 },
        { name: 'b', port: 443 },
      ],
    }),
  ),
  edit('service-made-headless', service(), service({ clusterIP: 'None' })),
  edit('service-port-as-text', service(), service({ ports: [{ port: '80' }] })),
  edit('role-binding-role', binding('viewer'), binding('editor')),
  edit('storage-class-parameters', storageClass('slow'), storageClass('fast'), 'cluster'),
  add('cluster-kind-in-namespace', storageClass('slow')),
  pair(
    'type-wrong-until-status',
    { pipeline: templates(database()) },
    throughStatus(configMap({ address: '<<dig `status` `address` 0 $xr | toJson>>' })),
  ),
  pair(
    'value-invalid-until-status',
    { pipeline: templates(database()) },
    throughStatus(configMap({ '{{ dig `status` `address` `!` $xr }}': 'a' })),
  ),
  pair(
    'namespace-late',
    { flavour: 'cluster', pipeline: templates(database()) },
    throughStatus(configMap({}, { metadata: { namespace: '<<dig `status` `address` `` $xr | quote>>' } })),
  ),
];
