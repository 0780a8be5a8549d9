import { describe, expect, it } from 'vitest';
import {
  actionsOf,
  checkEdit,
  checkFiles,
  checkTemplates,
  codesOf,
  composing,
  databaseCrd,
  onceReady,
} from '../support/check.ts';
import { composition, emit, managed, observed, xr, xrd } from '../support/manifests.ts';

const core = (key, kind, content, metadata?) => emit(key, { apiVersion: 'v1', kind, metadata, ...content });
const settings = (data, metadata?) => core('settings', 'ConfigMap', { data }, metadata);
const podTemplate = (app, container, more?) => ({
  metadata: { labels: { app } },
  spec: { containers: [{ name: 'app', image: 'shop:1', ...container }], ...more },
});
const deployment = (app, container = {}, spec = {}) =>
  emit('app', {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    spec: { selector: { matchLabels: { app } }, template: podTemplate(app, container), ...spec },
  });
const jobOf = (container) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  spec: { template: podTemplate('migrate', container, { restartPolicy: 'Never' }) },
});
const alone = async (pieces, files = {}) =>
  (await checkFiles({ 'xr.yaml': xr(), 'c.yaml': composing(...[pieces].flat()), ...files })).only;
const errorsOf = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message);
const refusal = (text) => [expect.stringContaining(text)];

describe("one of Kubernetes' own kinds", () => {
  it('is created as written, without defaults or nulls, and counts as having a schema', async () => {
    const found = await alone(deployment('web', { env: null, args: [] }));
    const { after } = found.changes[0].fields.find(({ path }) => path === 'spec');
    expect(after).toEqual({ selector: { matchLabels: { app: 'web' } }, template: podTemplate('web', {}) });
    expect(found.withoutSchema).toEqual([]);
  });

  it('is observed with its defaults', async () => {
    const copy = settings({ policy: '{{ .observed.resources.app.resource.spec.strategy.type }}' });
    const { changes } = await alone([deployment('web'), `{{ if .observed.resources }}\n${copy}\n{{ end }}`]);
    expect(changes[1].fields).toContainEqual({ path: 'data', after: { policy: 'RollingUpdate' } });
  });

  it.each([
    ['a number for a string', deployment('web', { env: [{ name: 'PORT', value: 80 }] }), 'expected string, got 80'],
    ['an unknown field', deployment('web', { enviroment: [] }), 'field not declared in schema'],
    ['a bad quantity', deployment('web', { resources: { limits: { memory: '1GB' } } }), 'must be a quantity'],
    [
      'a selector that finds no pod',
      deployment('web', {}, { selector: { matchLabels: { app: 'db' } } }),
      'does not match',
    ],
    ['a version that is gone', emit('job', { apiVersion: 'batch/v1beta1', kind: 'CronJob' }), 'served are v1'],
    [
      'a group that is gone',
      emit('edge', { apiVersion: 'extensions/v1beta1', kind: 'Ingress' }),
      'no matches for kind',
    ],
  ])('is refused with %s', async (_, piece, text) => {
    expect(errorsOf(await alone(piece))).toEqual(refusal(text));
  });

  it('may come from a later Kubernetes', async () => {
    const found = await alone(emit('new', { apiVersion: 'batch/v1', kind: 'Workflow' }));
    expect([errorsOf(found), found.withoutSchema]).toEqual([[], ['Workflow.batch']]);
  });

  it("does not show a Secret's text that is no base64", async () => {
    const found = await alone(core('login', 'Secret', { data: { password: 'hunter-2!' } }));
    expect(errorsOf(found)).toEqual(refusal('data.password: Invalid value: illegal base64 data'));
    expect(JSON.stringify(found)).not.toContain('hunter-2!');
  });
});

describe('an update', () => {
  it('cannot change a selector', async () => {
    const { only, verdict } = await checkTemplates(deployment('web'), deployment('shop'));
    expect([verdict, errorsOf(only)]).toEqual(['failed', refusal('spec.selector.matchLabels.app changes')]);
  });

  it('may spell out a default within an immutable field', async () => {
    const job = (container) => emit('job', jobOf({ resources: { limits: { memory: '1Gi' } }, ...container }));
    const same = job({ imagePullPolicy: 'IfNotPresent', resources: { limits: { memory: '1024Mi' } } });
    expect((await checkTemplates(job(), same)).only.status).toBe('unchanged');
    expect(errorsOf((await checkTemplates(job(), job({ imagePullPolicy: 'Always' }))).only)).toEqual(
      refusal('immutable'),
    );
  });

  it('meets the defaults that were filled in before', async () => {
    const recreated = deployment('web', {}, { strategy: { type: 'Recreate' } });
    expect(errorsOf(await alone(recreated))).toEqual([]);
    expect(errorsOf((await checkTemplates(deployment('web'), recreated)).only)).toEqual(
      refusal('rollingUpdate: Forbidden'),
    );
  });

  it('may grow a claim, and not shrink it', async () => {
    const claim = (storage) =>
      core('data', 'PersistentVolumeClaim', {
        spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } },
      });
    expect(errorsOf((await checkTemplates(claim('2Gi'), claim('10Gi'))).only)).toEqual([]);
    expect(errorsOf((await checkTemplates(claim('2Gi'), claim('1Gi'))).only)).toEqual(refusal('can not be less'));
  });

  it('is not refused over an object that was observed in part', async () => {
    const partial = observed('job', { ...jobOf(), spec: { template: { spec: { containers: [{ name: 'app' }] } } } });
    const job = emit('job', jobOf({ command: ['migrate'] }));
    const { only } = await checkTemplates(job, [job, settings({})], { 'observed.yaml': partial });
    expect([errorsOf(only), actionsOf(only)]).toEqual([[], ['create settings']]);
  });

  it('keeps the items of another writer in a keyed list', async () => {
    const template = podTemplate('web', { env: [{ name: 'MESH', value: 'on' }] });
    const live = observed('app', { apiVersion: 'apps/v1', kind: 'Deployment', spec: { template } });
    const withMode = deployment('web', { env: [{ name: 'MODE', value: 'live' }] });
    const { only } = await checkTemplates(withMode, deployment('web'), { 'observed.yaml': live });
    expect(only.changes[0].fields.map(({ path }) => path)).toEqual([
      'spec.template.spec.containers[name=app].env[name=MODE]',
    ]);
  });
});

describe('in mode: Resources', () => {
  const legacy = (base) => composition(undefined, { mode: 'Resources', resources: [{ name: 'it', base }] });
  const change = async (before, after) =>
    (await checkEdit({ 'xr.yaml': xr(), 'c.yaml': legacy(before) }, { 'c.yaml': legacy(after) })).only;
  const map = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: 'shop' } };

  it('an unknown field is dropped, and a wrong type is refused', async () => {
    expect(errorsOf(await change(map, { ...map, unknown: 1 }))).toEqual([]);
    expect(errorsOf(await change(map, { ...map, data: { port: 80 } }))).toEqual(refusal('expected string'));
  });

  it('a default that was filled in stays', async () => {
    const job = jobOf();
    expect(errorsOf(await change(job, { ...job, spec: { ...job.spec, parallelism: 2 } }))).toEqual([]);
    expect(errorsOf(await change(job, jobOf({ image: 'shop:2' })))).toEqual(refusal('immutable'));
  });
});

describe('scope', () => {
  const clusterScoped = { 'xrd.yaml': xrd() };
  const crd = databaseCrd({});
  const namespacedCrd = { 'crd.yaml': { ...crd, spec: { ...crd.spec, scope: 'Namespaced' } } };

  it("needs a namespace under a cluster-scoped XR, for a CRD's kind too", async () => {
    expect(errorsOf(await alone(settings({}), clusterScoped))).toEqual(refusal('metadata.namespace'));
    expect(errorsOf(await alone(managed('db'), { ...clusterScoped, ...namespacedCrd }))).toEqual(
      refusal('metadata.namespace'),
    );
    expect(errorsOf(await alone(settings({}, { namespace: 'shop' }), clusterScoped))).toEqual([]);
  });

  it('needs none where the XR may get one as it is applied', async () => {
    expect(errorsOf(await alone(settings({})))).toEqual([]);
    expect(errorsOf(await alone(settings({}), { 'xrd.yaml': xrd({ version: 'v2' }) }))).toEqual([]);
  });

  it('drops the namespace of a cluster-scoped resource', async () => {
    const team = (metadata) => core('team', 'Namespace', {}, { name: 'team', ...metadata });
    expect(actionsOf((await checkTemplates(team(), team({ namespace: 'shop' }), clusterScoped)).only)).toEqual([]);
  });

  it('keeps every cluster-scoped kind from a namespaced XR', async () => {
    const runtime = emit('runtime', { apiVersion: 'node.k8s.io/v1', kind: 'RuntimeClass', handler: 'runsc' });
    const found = await alone(runtime, {
      'xr.yaml': xr({}, { namespace: 'shop' }),
      'xrd.yaml': xrd({ version: 'v2' }),
    });
    expect(codesOf(found)).toContain('cluster-scoped-resource');
  });
});

describe('a value that comes from a mock', () => {
  const output = (path) => `{{ .observed.resources.db.resource.status.atProvider.${path} }}`;
  const after = (piece) => alone([managed('db'), onceReady('db', piece)]);
  const service = (port) => core('svc', 'Service', { spec: { ports: [{ port: 'PORT' }] } }).replace('"PORT"', port);

  it.each([
    ['is made up', core('ca', 'Secret', { data: { ca: output('id') } })],
    ['is absent', core('ca', 'Secret', { data: { ca: output('certificate.data') } })],
    ['is an absent number', service(output('port'))],
  ])('fails nothing if it %s', async (_, piece) => {
    const found = await after(piece);
    expect([errorsOf(found), codesOf(found)]).toEqual([[], expect.arrayContaining(['mock-refused'])]);
  });

  it("hides no mistake of the user's own", async () => {
    const found = await after(core('ca', 'Secret', { data: { ca: output('certificate'), user: 'not base64' } }));
    expect(errorsOf(found)).toEqual([expect.stringMatching(/"ca": data.user: [^;]*$/)]);
  });
});
