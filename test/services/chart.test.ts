// The API server is real, and has no nodes: the tests run each container's command with what its pod would be given.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { composing } from '../support/check.ts';
import { startGitea } from '../support/gitea.ts';
import { managed, observed, xr, yaml } from '../support/manifests.ts';
import { newProject, textsOf } from '../support/projects.ts';
import {
  adminToken,
  crosscheck,
  eventually,
  killCommands,
  listening,
  scratchFolder,
  startProcess,
} from '../support/service.ts';
import { crd, startKubernetes } from './kubernetes.ts';
import { freePort, startPostgres, startRedis } from './servers.ts';

const { HELM = 'helm' } = process.env;
const CHART = 'charts/crosscheck';
const ACCOUNT = 'system:serviceaccount:ci:crosscheck-snapshot';
const scratch = scratchFolder();
let cluster, postgres, redis, gitea, hosted, values;

const helm = (args, given = {}) =>
  execFileSync(HELM, [...args, '--values=-'], {
    env: { ...cluster.env, HOME: scratch, HELM_KUBECONTEXT: 'admin', HELM_NAMESPACE: 'ci' },
    input: yaml(given),
    encoding: 'utf8',
    stdio: 'pipe',
  });
const kubectl = (args, ...objects) => cluster.kubectl(['--namespace=ci', ...args.split(' ')], ...objects);
const get = (name) => JSON.parse(kubectl(`get ${name} --output=json`));
const apply = (...objects) => kubectl('apply --filename=-', ...objects);
const secret = (name, stringData) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData });
const podOf = (name) =>
  (name === 'snapshot' ? get('cronjob/crosscheck-snapshot').spec.jobTemplate : get(`deployment/crosscheck-${name}`))
    .spec.template.spec;

/** A container's arguments and variables, with folders in place of its volumes. */
function resolved({ args, env }, root) {
  const local = (text) => text.replace(/(?<=^|=)\/(?=data|tmp|cluster)/, `${root}/`).replaceAll('$$', '$');
  const valueOf = ({ name, key, optional }) => {
    const stored = get(`secret/${name}`).data[key];
    if (stored === undefined && !optional) throw new Error(`the Secret ${name} lacks ${key}`);
    return atob(stored ?? '');
  };
  const variables = env.map(({ name, value, valueFrom }) => [
    name,
    valueFrom ? valueOf(valueFrom.secretKeyRef) : local(value),
  ]);
  return { args: args.map(local), env: { ...Object.fromEntries(variables), HOST: '127.0.0.1' } };
}

async function startComponent(name, portVariable) {
  const [container] = podOf(name).containers;
  const { args, env } = resolved(container, path.join(scratch, name));
  expect(env[portVariable]).toBe(String(container.ports[0].containerPort));
  const port = String(await freePort());
  const probes = [container.startupProbe, container.livenessProbe, container.readinessProbe];
  const probe = () =>
    Promise.all(probes.map(async ({ httpGet }) => (await fetch(`http://127.0.0.1:${port}${httpGet.path}`)).status));
  return { started: crosscheck(args, { ...env, [portVariable]: port }), probe };
}

let api, worker, service;
beforeAll(async () => {
  await Promise.all([
    startKubernetes().then((started) => (cluster = started)),
    startPostgres().then((started) => (postgres = started)),
    startRedis().then((started) => (redis = started)),
    startGitea().then((started) => (gitea = started)),
  ]);
  hosted = await gitea.createRepository(await gitea.createUser('platform'), 'apis');
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'ci', labels } });
  apply(
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' } },
    secret('crosscheck', {
      REDIS_URL: redis.url,
      CROSSCHECK_ENCRYPTION_KEY: 'k'.repeat(32),
      CROSSCHECK_ADMIN_TOKEN: adminToken,
    }),
    secret('postgres', { uri: postgres.url }),
    secret('git', { username: 'platform', password: hosted.repository.token }),
  );
  values = {
    secrets: { DATABASE_URL: { name: 'postgres', key: 'uri' } },
    settings: {
      CROSSCHECK_RATE_LIMIT: 1_000_000,
      CROSSCHECK_REGISTRIES: ['ghcr.io', '*.example.org'],
      NOTE: '$(HOST): "x"',
    },
    ingress: { enabled: true, host: 'crosscheck.example.org', className: 'nginx', tlsSecret: 'tls' },
    snapshot: {
      enabled: true,
      cluster: 'prod',
      repository: { url: hosted.repository.cloneUrl, branch: 'main', folder: 'apis', existingSecret: 'git' },
      apiGroups: ['example.org', 'db.example.org'],
      kinds: ['services', 'deployments.apps'],
    },
  };
  helm(['install', 'crosscheck', CHART], values);
  [api, worker] = [await startComponent('api', 'PORT'), await startComponent('worker', 'CROSSCHECK_METRICS_PORT')];
  [service] = await Promise.all([listening(api.started, adminToken), worker.started.printed(/Worker started/)]);
}, 600_000);

afterAll(async () => {
  await killCommands();
  await Promise.all([cluster?.remove(), postgres?.remove(), redis?.remove(), gitea?.stop()]);
  rmSync(scratch, { recursive: true });
});

it("passes helm lint, has the package's version, and names the mistakes in its values", () => {
  for (const given of [{}, values]) expect(helm(['lint', '--strict', CHART], given)).toContain('0 chart(s) failed');
  expect(readFileSync(`${CHART}/Chart.yaml`, 'utf8')).toContain(
    `appVersion: ${JSON.parse(readFileSync('package.json')).version}\n`,
  );
  for (const [given, message] of [
    [{ workers: {} }, /'workers' not allowed/],
    [{ settings: { DATABASE_URL: 'postgresql://' } }, /DATABASE_URL is secret/],
    [{ settings: { PORT: 80 } }, /PORT is set by the chart/],
    [{ snapshot: { ...values.snapshot, apiGroups: ['*'] } }, /would include Secrets/],
    [{ snapshot: values.snapshot, service: { enabled: false } }, /snapshot.server must be set/],
  ])
    expect(() => helm(['template', CHART], given)).toThrow(message);
  const alone = {
    service: { enabled: false },
    snapshot: { ...values.snapshot, server: 'https://crosscheck.example.org' },
  };
  expect(helm(['template', CHART], alone)).not.toMatch(/^kind: (Deployment|Service)$/m);
});

it.each(['api', 'worker', 'snapshot'])('the pod of %s is admitted as restricted, with a read-only root', (name) => {
  const admit = (spec) =>
    kubectl('create --dry-run=server --filename=-', { apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec });
  const pod = podOf(name);
  expect(admit(pod)).toContain('created');
  expect(() => admit({ ...pod, securityContext: {} })).toThrow(/violates PodSecurity/);
  for (const { securityContext } of [...pod.containers, ...(pod.initContainers ?? [])])
    expect(securityContext.readOnlyRootFilesystem).toBe(true);
});

it('the Ingress leads to the API alone, and settings arrive as they were written', () => {
  const { backend } = get('ingress/crosscheck-api').spec.rules[0].http.paths[0];
  const { selector } = get(`service/${backend.service.name}`).spec;
  expect(get('deployment/crosscheck-api').spec.template.metadata.labels).toMatchObject(selector);
  expect(get('deployment/crosscheck-worker').spec.template.metadata.labels).not.toMatchObject(selector);
  expect(Object.fromEntries(podOf('worker').containers[0].env.map(({ name, value }) => [name, value]))).toMatchObject({
    CROSSCHECK_PUBLIC_URL: 'https://crosscheck.example.org',
    CROSSCHECK_RATE_LIMIT: '1000000',
    CROSSCHECK_REGISTRIES: 'ghcr.io,*.example.org',
    NOTE: '$$(HOST): "x"',
  });
});

it("the CronJob clones a private repository and sends a snapshot, which the worker's check uses", async () => {
  const CROSSPLANE = 'apiextensions.crossplane.io';
  const kinds = [
    ['XApp', 'example.org'],
    ['Database', 'db.example.org'],
    ['EnvironmentConfig', CROSSPLANE],
    ['CompositionRevision', CROSSPLANE],
    ['Lock', 'pkg.crossplane.io'],
  ];
  apply(...kinds.map((kind) => crd(...kind)));
  kubectl('wait --for=condition=Established crd --all');
  const resourceRefs = [
    { apiVersion: 'db.example.org/v1', kind: 'Database', name: 'live-db' },
    { apiVersion: 'v1', kind: 'Service', name: 'gone', namespace: 'ci' },
    { apiVersion: 'apps/v1', kind: 'Deployment', name: 'gone', namespace: 'ci' },
  ];
  apply(xr({ resourceRefs }), observed('db', { metadata: { labels: { 'crossplane.io/composite': 'shop' } } }));
  const baseFiles = textsOf({ 'apis/c.yaml': composing(managed('db')) });
  await hosted.commit('main', baseFiles);
  const project = await newProject(service);
  apply(secret('crosscheck-snapshot', { token: (await project.token('snapshot')).token }));

  const {
    initContainers: [clone],
    containers: [container],
    serviceAccountName,
  } = podOf('snapshot');
  const root = path.join(scratch, 'snapshot');
  mkdirSync(path.join(root, 'cluster'), { recursive: true });
  const { kubeconfig } = get('configmap/crosscheck-snapshot').data;
  expect(kubeconfig).toContain('"https://kubernetes.default.svc"');
  for (const [file, text] of Object.entries({
    kubeconfig: kubeconfig.replace('https://kubernetes.default.svc', cluster.server),
    token: kubectl(`create token ${serviceAccountName}`),
    'ca.crt': readFileSync(cluster.caFile),
  }))
    writeFileSync(path.join(root, 'cluster', file), text);

  const ofClone = resolved(clone, root);
  const cloning = startProcess([...clone.command, ...ofClone.args], ofClone.env);
  expect(await cloning.exited, cloning.output()).toBe(0);
  const { args, env } = resolved(container, root);
  expect(args.pop()).toBe('--server=http://crosscheck-api.ci.svc:80');
  const job = crosscheck([...args, `--server=${service.url}`], { ...env, PATH: cluster.env.PATH });
  expect([await job.exited, job.output()]).toEqual([0, 'Stored a snapshot of 2 objects.\n']);
  expect(await project.list('snapshots')).toMatchObject([{ cluster: 'prod' }]);
  const check = await project.check({ baseFiles, files: textsOf({ 'apis/c.yaml': composing('') }) });
  expect(check).toMatchObject({ verdict: 'needs-approval', summary: expect.stringContaining('1 XR loses') });
});

it("the CronJob's account may only list, and no Secret", () => {
  const rulesOf = (user) => {
    const review = { apiVersion: 'authorization.k8s.io/v1', kind: 'SelfSubjectRulesReview', spec: { namespace: 'ci' } };
    const { status } = JSON.parse(kubectl(`create --as=${user} --validate=false --output=json --filename=-`, review));
    return status.resourceRules.map((rule) => JSON.stringify(rule));
  };
  const ofAnyone = rulesOf('system:serviceaccount:ci:default');
  const own = rulesOf(ACCOUNT).filter((rule) => !ofAnyone.includes(rule));
  expect(new Set(own.flatMap((rule) => JSON.parse(rule).verbs))).toEqual(new Set(['list']));
  for (const command of ['get secrets', 'delete deployment crosscheck-api', 'create configmap planted'])
    expect(() => kubectl(`--as=${ACCOUNT} ${command}`)).toThrow(/forbidden/);
});

it('an outage makes pods unready and restarts none, and the API stays in service without Redis', async () => {
  const become = (ofApi, ofWorker) =>
    eventually(async () =>
      expect([await api.probe(), await worker.probe()]).toEqual([
        [200, 200, ofApi],
        [200, 200, ofWorker],
      ]),
    );
  await become(200, 200);
  await redis.stop();
  await eventually(async () => expect((await service.api.get('/readyz')).status).toBe(503));
  await become(200, 503);
  await postgres.stop();
  await become(503, 503);
});
