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
  reasonsOf,
} from '../support/check.ts';
import { autoReady, composition, emit, managed, observed, templateStep, xr, xrd } from '../support/manifests.ts';
import { remoteStep } from '../support/render.ts';

const db = managed('db');
const fromStatus = (path) => `{{ .observed.resources.db.resource.status.${path} }}`;
const forProviderOf = ({ changes }, key) =>
  changes.find(({ resource }) => resource === key).fields.find(({ path }) => path === 'spec').after.forProvider;
const alone = async (pieces, files = {}) =>
  (await checkFiles({ 'xr.yaml': xr(), 'c.yaml': composing(...pieces), ...files })).only;

describe('settling', () => {
  it('reaches resources that wait for others', async () => {
    const labels = { app: 'shop' };
    const template = { metadata: { labels }, spec: { containers: [{ name: 'app', image: 'shop' }] } };
    const spec = { replicas: 2, selector: { matchLabels: labels }, template };
    const deployment = emit('app', { apiVersion: 'apps/v1', kind: 'Deployment', spec });
    const { only } = await checkTemplates(db, [db, onceReady('db', managed('user')), onceReady('user', deployment)]);
    expect([actionsOf(only), only.composite]).toEqual([['create app', 'create user'], []]);
  });

  it('mirrors forProvider, with a stable id', async () => {
    const found = await alone([
      managed('db', { size: 'big' }, { metadata: { name: 'main' } }),
      managed('copy', { size: fromStatus('atProvider.size'), id: fromStatus('atProvider.id') }),
    ]);
    expect(forProviderOf(found, 'copy')).toEqual({ size: 'big', id: 'mock-main' });
    expect(found.withoutSchema).toEqual(['Database.db.example.org']);
  });

  it("makes up a CRD's outputs", async () => {
    const crd = databaseCrd({ host: { type: 'string' } }, { endpoints: { type: 'array', items: { type: 'string' } } });
    const copy = onceReady(
      'db',
      managed('copy', { host: '{{ first .observed.resources.db.resource.status.atProvider.endpoints }}' }),
    );
    const found = await alone([managed('db', {}, { metadata: { name: 'main' } }), copy], { 'crd.yaml': crd });
    expect([forProviderOf(found, 'copy'), found.withoutSchema]).toEqual([{ host: 'mock-main-endpoints' }, []]);
  });

  it('takes status and connection details from mocks', async () => {
    const mocks = [
      {
        kind: 'Data*',
        resource: 'db',
        status: { atProvider: { host: 'db.internal' } },
        connectionDetails: { port: '5432' },
      },
    ];
    const writing = managed('db', {}, { spec: { writeConnectionSecretToRef: { name: 's', namespace: 'n' } } });
    const copy = managed('copy', {
      host: fromStatus('atProvider.host'),
      port: '{{ .observed.resources.db.connectionDetails.port | b64dec }}',
    });
    expect(
      forProviderOf(await alone([writing, onceReady('db', copy)], { 'crosscheck.yaml': { mocks } }), 'copy'),
    ).toEqual({ host: 'db.internal', port: '5432' });
  });

  it('shows no noise from random, generated or mocked values', async () => {
    const noisy = [
      db,
      managed('copy', { id: fromStatus('atProvider.id'), token: '{{ randAlphaNum 20 }}', at: '{{ now }}' }),
    ];
    expect((await checkTemplates(noisy, ['# A comment', ...noisy])).summary).toBe('1 XR is unchanged.');
  });

  it('reports an XR that never settles', async () => {
    const counter = '---\napiVersion: example.org/v1\nkind: XApp\nstatus:\n  count: {{ add1 $xr.status.count }}';
    const { only, verdict } = await checkTemplates([db, managed('old')], [db, counter]);
    expect([verdict, only.status, codesOf(only), actionsOf(only)]).toEqual([
      'needs-approval',
      'unchecked',
      ['does-not-settle'],
      ['delete old!'],
    ]);
  });

  it('also starts the head from nothing, as a new XR would', async () => {
    const { only, verdict } = await checkTemplates(db, [db, managed('copy', { n: '{{ len .observed.resources }}' })]);
    expect([verdict, codesOf(only)]).toEqual(['failed', ['fails-on-first-reconcile']]);
  });

  it('runs a case once when its inputs are the same on both sides', async () => {
    const base = { 'xr.yaml': xr(), 'c.yaml': composition([remoteStep()]) };
    let calls = 0;
    const options = { settings: { mappings: [{ package: 'remote', endpoint: 'here' }] }, remote: () => ++calls && {} };
    await checkFiles(base, undefined, options);
    const once = calls;
    await checkEdit(base, { 'unrelated.yaml': { apiVersion: 'v1', kind: 'ConfigMap' } }, options);
    expect(calls).toBe(2 * once);
  });
});

describe('nested XRs', () => {
  const inner = (...pieces) => composition([templateStep(...pieces), autoReady], { kind: 'XStore' });
  const store = (spec = {}) => emit('store', { apiVersion: 'example.org/v1', kind: 'XStore', spec });
  const base = {
    'xr.yaml': xr(),
    'outer.yaml': composing(store(), onceReady('store', managed('app'))),
    'inner.yaml': inner(db, managed('backup')),
  };

  it('are rendered in turn, so a change to the inner Composition reaches the outer XR', async () => {
    expect(actionsOf((await checkFiles(base)).only)).toEqual([
      'create app',
      'create store',
      'create store/backup',
      'create store/db',
    ]);
    expect(actionsOf((await checkEdit(base, { 'inner.yaml': inner(db) })).only)).toEqual(['delete store/backup!']);
  });

  it('take their resources with them', async () => {
    const { only } = await checkEdit(base, { 'outer.yaml': composing(managed('app')) });
    expect(actionsOf(only)).toEqual(['delete store!', 'delete store/backup!', 'delete store/db!']);
  });

  it('may fail until the outer XR has what they need', async () => {
    const needy = inner('{{ if not (hasPrefix "mock" $xr.spec.id) }}{{ fail "no id" }}{{ end }}', db);
    const found = await alone([db, store({ id: fromStatus('atProvider.id') })], { 'inner.yaml': needy });
    expect([found.status, actionsOf(found)]).toEqual(['added', ['create db', 'create store', 'create store/db']]);
  });

  it.each([
    [inner('{{ fail "broken" }}'), 'failed', /nested XR "store".*broken/],
    [undefined, 'failed', /needs a Composition/],
    [inner(store()), 'unchecked', /nested more than 8 deep/],
  ])('decide the case when they cannot work', async (edited, status, message) => {
    const { only } = await checkEdit(base, { 'inner.yaml': edited });
    expect(only).toMatchObject({ status, changes: [], diagnostics: [{ message: expect.stringMatching(message) }] });
  });
});

describe('server-side apply over observed state', () => {
  const live = (forProvider, metadata) => ({ 'live.yaml': observed('db', { metadata, spec: { forProvider } }) });

  it('removes what the base produced, and keeps what another writer added', async () => {
    const { only } = await checkTemplates(
      managed('db', { tags: { team: 'a', old: 'x' } }),
      managed('db', { tags: { team: 'a' } }),
      live({ tags: { old: 'x', provider: 'p' }, zone: 'z' }),
    );
    expect(only.changes[0].fields).toEqual([{ path: 'spec.forProvider.tags.old', before: 'x' }]);
  });

  it('keeps a field that managedFields show to be shared', async () => {
    const owns = (manager, operation) => ({
      manager,
      operation,
      apiVersion: 'db.example.org/v1',
      fieldsV1: { 'f:spec': { 'f:forProvider': { 'f:zone': {}, 'f:size': {} } } },
    });
    const managedFields = [owns('apiextensions.crossplane.io/composed/abc', 'Apply'), owns('provider', 'Update')];
    const { only } = await checkTemplates(
      managed('db', { zone: 'z', size: 1 }),
      managed('db', { size: 1 }),
      live({ zone: 'z', size: 1 }, { managedFields }),
    );
    expect(only.status).toBe('unchanged');
  });

  it('merges a list only when the CRD marks it', async () => {
    const items = { type: 'object', required: ['key'], properties: { key: { type: 'string' } } };
    const change = (markers) =>
      checkTemplates(db, managed('db', { tags: [{ key: 'ours' }] }), {
        ...live({ tags: [{ key: 'theirs' }] }),
        'crd.yaml': databaseCrd({ tags: { type: 'array', items, ...markers } }),
      });
    const pathsOf = ({ only }) => only.changes[0].fields.map(({ path }) => path);
    expect(pathsOf(await change({}))).toEqual(['spec.forProvider.tags[key=theirs]', 'spec.forProvider.tags[key=ours]']);
    expect(pathsOf(await change({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['key'] }))).toEqual([
      'spec.forProvider.tags[key=ours]',
    ]);
  });

  it('waits for a required field that another resource supplies', async () => {
    const crd = databaseCrd({ parent: { type: 'string' } }, {}, { required: ['parent'] });
    const child =
      '---\n{"apiVersion": "db.example.org/v1", "kind": "Database", "metadata": {"annotations": {"gotemplating.fn.crossplane.io/composition-resource-name": "child"}}, "spec": {"forProvider": { {{ with .observed.resources.db }}"parent": "p"{{ end }} }}}';
    const found = await alone([managed('db', { parent: 'none' }), child], { 'crd.yaml': crd });
    expect([found.status, actionsOf(found)]).toEqual(['added', ['create child', 'create db']]);
  });
});

describe('the XR itself', () => {
  const definition = xrd({ spec: { properties: { size: { type: 'integer', maximum: 5 } } } });

  it('is validated', async () => {
    const found = await alone([db], { 'xrd.yaml': definition, 'xr.yaml': xr({ size: 9 }) });
    expect(found).toMatchObject({ status: 'failed', diagnostics: [{ code: 'invalid-xr', file: 'xr.yaml', line: 6 }] });
  });

  it('is pruned, with a warning', async () => {
    const found = await alone([managed('db', { n: '{{ $xr.spec.sise | default 0 }}' })], {
      'xrd.yaml': definition,
      'xr.yaml': xr({ sise: 3 }),
    });
    expect([forProviderOf(found, 'db'), codesOf(found)]).toEqual([{ n: '0' }, ['unknown-field']]);
  });

  it.each([
    ['loses a resource', `{{ if $xr.spec.keep }}\n${db}\n{{ end }}`, /loses Database "db" without the edit/],
    ['fails', `{{ if not $xr.spec.keep }}{{ fail "needed" }}{{ end }}\n${db}`, /fails without the edit/],
  ])('needs approval when, unedited, it %s', async (_, template, summary) => {
    const report = await checkEdit(
      { 'xr.yaml': xr(), 'c.yaml': composing(db) },
      { 'xr.yaml': xr({ keep: true }), 'c.yaml': composing(template) },
    );
    expect([report.verdict, reasonsOf(report), report.only.changes]).toEqual(['needs-approval', ['existing-xr'], []]);
    expect(report.groups[0].summary).toMatch(summary);
  });
});
