import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkText } from '../../src/reports/check-text.ts';
import { actionsOf, checkEdit, checkTemplates, codesOf, composing, reasonsOf } from '../support/check.ts';
import { autoReady, composition, emit, managed, observed, templateStep, xr, xrd } from '../support/manifests.ts';

const EXTERNAL_NAME = 'crossplane.io/external-name';
const [V1, V2] = ['rds.aws.upbound.io/v1beta1', 'rds.aws.m.upbound.io/v1beta1'];
const ORPHAN = { deletionPolicy: 'Orphan' };
const KEEP = { managementPolicies: ['Observe', 'Create', 'Update', 'LateInitialize'] };
const PARAMETERS = { region: 'eu-west-1', engine: 'postgres', instanceClass: 'db.m5.large' };

const instance = (
  apiVersion,
  spec,
  { key = 'db', name = '{{ $xr.spec.id }}', kind = 'Instance', ...parameters } = {},
) =>
  managed(
    key,
    { ...PARAMETERS, ...parameters },
    { apiVersion, kind, spec, metadata: { annotations: name ? { [EXTERNAL_NAME]: name } : {} } },
  );
const composes = (kind, pieces) => composition([templateStep(...[pieces].flat()), autoReady], { kind });
const spec = { properties: { id: { type: 'string' } } };
const claim = (name = 'orders') => xr({ id: `${name}-prod` }, { name, namespace: 'shop' }, 'AppClaim');
const successor = (name = 'orders', id = `${name}-prod`) => xr({ id }, { name, namespace: 'shop' }, 'App');

/** Both generations are installed, and the change swaps a claim for a namespaced XR. */
function migrate(before, after, { base = {}, head = {} } = {}) {
  const files = {
    'xrds.yaml': [
      xrd({ spec, claimNames: { kind: 'AppClaim', plural: 'appclaims' } }),
      xrd({ spec, kind: 'App', version: 'v2' }),
    ],
    'compositions.yaml': [composes('XApp', before), composes('App', after)],
    'xr.yaml': claim(),
    ...base,
  };
  return checkEdit(files, { 'xr.yaml': successor(), ...head });
}
const adoptionIn = ({ cases }) => cases.flatMap(({ changes }) => changes).find(({ predecessor }) => predecessor);
const pathsOf = (report) => adoptionIn(report).predecessor.fields.map(({ path }) => path);
const textOf = (report) => checkText(report, { paint: (_, text) => text });

describe('a claim that becomes a namespaced XR', () => {
  it('is one line if it is faithful, whatever the new kind spells otherwise', async () => {
    const report = await migrate(
      instance(
        V1,
        { ...ORPHAN, writeConnectionSecretToRef: { name: 'a', namespace: 'ops' } },
        { passwordSecretRef: { name: 'p', namespace: 'ops' }, s3Import: [{ bucketName: 'a' }] },
      ),
      instance(
        V2,
        {
          ...KEEP,
          providerConfigRef: { kind: 'ClusterProviderConfig', name: 'default' },
          writeConnectionSecretToRef: { name: 'b' },
        },
        { key: 'database', passwordSecretRef: { name: 'p' }, s3Import: { bucketName: 'a' } },
      ),
    );
    expect(report.summary).toBe(
      '1 XR moves to App/shop/orders, which adopts Instance "database" unchanged: a faithful migration.',
    );
    expect(report.groups).toMatchObject([
      { reason: 'migration', gate: 'needs-approval', destructive: false, changes: [] },
    ]);
    expect(codesOf(report)).toEqual([]);
  });

  it('shows one diff, and warns that protection is lost', async () => {
    const report = await migrate(instance(V1, ORPHAN), instance(V2, {}, { instanceClass: 'db.t4g.micro' }));
    expect(pathsOf(report)).toEqual(['spec.deletionPolicy', 'spec.forProvider.instanceClass']);
    expect([codesOf(report), reasonsOf(report)]).toEqual([['deletion-armed'], ['migration']]);
    expect(textOf(report)).toContain('spec.forProvider.instanceClass: "db.m5.large" → "db.t4g.micro"');
  });

  it('says that deleting the old object takes the real resource with it', async () => {
    const report = await migrate(instance(V1, {}), instance(V2, {}));
    expect(report.groups).toMatchObject([{ reason: 'migration', destructive: true }]);
    expect(report.summary).toContain('the old XR deletes the real resource of Instance "db"');
    expect(textOf(report)).toMatch(
      /Deleting it deletes the very resource that the new Instance "db" of App\/shop\/orders adopts/,
    );
  });

  it('says that the provider refuses a field that forces a replacement', async () => {
    const report = await migrate(instance(V1, ORPHAN), instance(V2, KEEP, { engine: 'mysql' }));
    expect(adoptionIn(report)).toMatchObject({ destructive: true, replacing: ['spec.forProvider.engine'] });
  });

  it.each([
    ['has no external name', {}, { name: '' }, 'none'],
    ['has another', {}, { name: 'other' }, 'none'],
    ['is in another region', {}, { region: 'us-east-1' }, 'none'],
    ['has one that only the cluster can confirm', { name: '' }, {}, 'possible'],
  ])('is not faithful if the new resource %s', async (_, before, after, adoption) => {
    const report = await migrate(instance(V1, ORPHAN, before), instance(V2, KEEP, after));
    expect(adoptionIn(report).predecessor.adoption).toBe(adoption);
    expect(report.summary).not.toContain('faithful');
  });

  it('takes the old name from what was observed, and leaves out what the provider filled in', async () => {
    const live = observed('db', {
      apiVersion: V1,
      kind: 'Instance',
      metadata: { annotations: { [EXTERNAL_NAME]: 'orders-prod' } },
      spec: { forProvider: { ...PARAMETERS, port: 5432 } },
    });
    const report = await migrate(instance(V1, ORPHAN, { name: '' }), instance(V2, KEEP), {
      base: { 'live.yaml': live },
      head: { 'live.yaml': undefined },
    });
    expect(report.summary).toContain('a faithful migration');
  });

  it('pairs the kinds of two providers, but not two kinds of one', async () => {
    const from = async (apiVersion, kind) =>
      adoptionIn(await migrate(instance(apiVersion, ORPHAN, { kind }), instance(V2, KEEP)));
    expect((await from('database.aws.crossplane.io/v1beta1', 'RDSInstance')).predecessor.adoption).toBe('possible');
    expect(await from(V1, 'ClusterInstance')).toBeUndefined();
  });

  it('is found by its external name when the XR has another name', async () => {
    const head = { 'xr.yaml': [successor('sales', 'orders-prod'), successor('other')] };
    const { summary } = await migrate(instance(V1, ORPHAN), instance(V2, KEEP), { head });
    expect(summary).toMatch(/^1 XR moves to App\/shop\/sales, .*faithful migration; 1 XR is new\.$/);
  });

  it('is one group for a fleet, and approved anew when the diff changes', async () => {
    const names = ['a', 'b', 'c'];
    const fleet = {
      base: { 'xr.yaml': names.map((name) => claim(name)) },
      head: { 'xr.yaml': names.map((name) => successor(name)) },
    };
    const to = (instanceClass) => migrate(instance(V1, ORPHAN), instance(V2, KEEP, { instanceClass }), fleet);
    const [small, tiny] = [await to('small'), await to('tiny')];
    expect(small.groups).toMatchObject([{ cases: { length: 3 } }]);
    expect(small.groups[0].fingerprint).not.toBe(tiny.groups[0].fingerprint);
  });

  it('is held for a protected field even where removals pass', async () => {
    const base = {
      'crosscheck.yaml': { policy: { destructive: 'pass', protect: [{ field: 'spec.forProvider.instanceClass' }] } },
    };
    const to = async (instanceClass) =>
      reasonsOf(await migrate(instance(V1, ORPHAN), instance(V2, KEEP, { instanceClass }), { base }));
    expect([await to('db.m5.large'), await to('small')]).toEqual([[], ['protected']]);
  });

  it('neither shows a secret nor calls it unchanged', async () => {
    const wrapped = (apiVersion, policies, password) =>
      managed(
        'key',
        {
          manifest: {
            apiVersion: 'v1',
            kind: 'Secret',
            metadata: { name: 'key', namespace: 'shop' },
            stringData: { password },
          },
        },
        { apiVersion, kind: 'Object', spec: policies },
      );
    const report = await migrate(
      wrapped('kubernetes.crossplane.io/v1alpha2', ORPHAN, 'hunter2-old'),
      wrapped('kubernetes.m.crossplane.io/v1alpha1', KEEP, 'hunter2-new'),
    );
    expect(JSON.stringify(report)).not.toContain('hunter2');
    expect(report.summary).toContain('secret values are not compared');
  });

  it('keeps its id when a new XRD takes over its kind, and is run under that', async () => {
    const base = {
      'xrd.yaml': xrd({ spec, claimNames: { kind: 'App', plural: 'apps' } }),
      'composition.yaml': composes('XApp', instance(V1, ORPHAN)),
      'xr.yaml': successor(),
    };
    const under = (piece) =>
      checkEdit(base, {
        'xrd.yaml': xrd({ spec, kind: 'App', version: 'v2' }),
        'composition.yaml': composes('App', piece),
      });
    const report = await under(instance(V2, KEEP));
    expect([report.only.status, ...actionsOf(report.only)]).toEqual(['removed', 'create db', 'delete db']);
    expect(report.summary).toMatch(
      /^1 XR moves to a new XRD, where it adopts Instance "db" unchanged: a faithful migration; removing 1 XRD/,
    );
    expect((await under('{{ fail "no" }}')).verdict).toBe('failed');
  });
});

describe('a migration of', () => {
  const sides = (group, kind, before, after = before, metadata = { name: 'orders' }) => [
    managed('it', before, { apiVersion: `${group.replace('.m.', '.')}/v1beta1`, kind, metadata, spec: ORPHAN }),
    managed('it', after, { apiVersion: `${group}/v1beta1`, kind, metadata, spec: KEEP }),
  ];
  const HELM = 'helm.m.crossplane.io';
  const namespace = { manifest: { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'a' } } };

  it.each([
    ['a kind that is named after its object', sides('pubsub.gcp.m.upbound.io', 'Topic', {}), 'certain'],
    ['a kind that gets an id', sides('ec2.aws.m.upbound.io', 'VPC', {}), 'none'],
    ['a kind that no table has', sides('db.m.example.org', 'Database', {}), 'possible'],
    [
      'a cluster in another location',
      sides('container.gcp.m.upbound.io', 'Cluster', { location: 'a' }, { location: 'b' }),
      'none',
    ],
    [
      'a location that is spelt otherwise',
      sides('azure.m.upbound.io', 'ResourceGroup', { location: 'West Europe' }, { location: 'westeurope' }),
      'certain',
    ],
    ["a Release in the XR's namespace", sides(HELM, 'Release', { namespace: 'shop' }, {}), 'certain'],
    ['a Release in another', sides(HELM, 'Release', { namespace: 'cache' }, {}), 'none'],
    ['a wrapped Namespace', sides('kubernetes.m.crossplane.io', 'Object', namespace), 'certain'],
  ])('%s', async (_, [before, after], adoption) => {
    expect(adoptionIn(await migrate(before, after)).predecessor.adoption).toBe(adoption);
  });

  it.each([
    ['a', undefined],
    ['b', ['spec.forProvider.availabilityZone']],
  ])('a database in zone a, which pins zone %s', async (availabilityZone, replacing) => {
    const live = observed('db', {
      apiVersion: V1,
      kind: 'Instance',
      status: { atProvider: { availabilityZone: 'a' } },
    });
    const report = await migrate(instance(V1, ORPHAN), instance(V2, KEEP, { availabilityZone }), {
      base: { 'live.yaml': live },
      head: { 'live.yaml': undefined },
    });
    expect(adoptionIn(report).replacing).toEqual(replacing);
  });

  it('an object that leaves its Object, without its secrets', async () => {
    const secret = (type, password) => ({ apiVersion: 'v1', kind: 'Secret', type, stringData: { password } });
    const metadata = { name: 'login', namespace: 'shop' };
    const manifest = { ...secret('Opaque', 'correct-horse'), metadata };
    const report = await migrate(
      managed('wrapped', { manifest }, { apiVersion: 'kubernetes.crossplane.io/v1alpha2', kind: 'Object' }),
      emit('plain', { ...secret('example.org/login', 'battery-staple'), metadata }),
    );
    expect([adoptionIn(report).predecessor.adoption, pathsOf(report)]).toEqual(['possible', ['type']]);
    expect(textOf(report)).toContain('Deleting it deletes the very resource');
    expect(JSON.stringify(report)).not.toMatch(/correct-horse|battery-staple/);
  });

  it('a nested XR whose Composition is not at hand', async () => {
    const compositionRef = { name: 'aws' };
    const report = await migrate(
      emit('db', { apiVersion: 'data.example.org/v1', kind: 'XSql', spec: { size: 20, compositionRef } }),
      emit('db', {
        apiVersion: 'data.example.org/v1',
        kind: 'Sql',
        spec: { size: 10, crossplane: { compositionRef } },
      }),
    );
    expect([adoptionIn(report).predecessor.adoption, pathsOf(report)]).toEqual(['possible', ['spec.size']]);
    expect(report.groups).toMatchObject([{ reason: 'migration', destructive: true }]);
  });

  it('a nested XR to another kind, whose old resources keep running', async () => {
    const nested = (kind) => emit('sql', { apiVersion: 'example.org/v1', kind, spec: { id: 'prod' } });
    const report = await checkTemplates(nested('XOld'), nested('XNew'), {
      'xrds.yaml': [xrd({ spec, kind: 'XOld' }), xrd({ spec, kind: 'XNew' })],
      'nested.yaml': [
        composes('XOld', instance(V1, ORPHAN)),
        composes('XNew', instance(V1, {}, { instanceClass: 'a' })),
      ],
    });
    expect(pathsOf(report)).toEqual(['spec.deletionPolicy', 'spec.forProvider.instanceClass']);
    expect(adoptionIn(report).reason).toContain('stays in the abandoned "sql"');
    expect([codesOf(report.only), reasonsOf(report).length]).toEqual([['deletion-armed'], 1]);
  });
});

describe('unrelated XRs', () => {
  it('are not paired by the name of a child resource', async () => {
    const child = (apiVersion) =>
      instance(apiVersion, {}, { name: 'app', serverIdSelector: { matchControllerRef: true } });
    const head = { 'xr.yaml': [successor('sales'), successor('other')] };
    expect(reasonsOf(await migrate(child(V1), child(V2), { head }))).toEqual(['removed']);
  });

  it('are not paired across clusters', async () => {
    const base = { 'xr.yaml': undefined, 'clusters/a/xr.yaml': claim() };
    const head = { 'xr.yaml': undefined, 'clusters/a/xr.yaml': undefined, 'clusters/b/xr.yaml': successor() };
    expect(adoptionIn(await migrate(instance(V1, ORPHAN), instance(V2, KEEP), { base, head }))).toBeUndefined();
  });
});

describe('within one XR', () => {
  const old = instance(V1, ORPHAN, { name: 'orders' });
  const renamed = (parameters = {}, policies = ORPHAN) =>
    instance(V1, policies, { key: 'database', name: 'orders', ...parameters });
  const protecting = (rule) => ({
    'crosscheck.yaml': { policy: { protect: [{ field: 'spec.forProvider.instanceClass', ...rule }] } },
  });

  it('a renamed key adopts what the old one kept', async () => {
    expect(await checkTemplates(old, renamed())).toMatchObject({
      verdict: 'passed',
      summary: '1 XR adopts Instance "database" unchanged.',
    });
  });

  it('a renamed key warns when it drops the protection', async () => {
    expect(codesOf((await checkTemplates(old, renamed({}, {}))).only)).toEqual(['deletion-armed']);
  });

  it('a renamed key is held if the provider would refuse its change', async () => {
    expect(reasonsOf(await checkTemplates(old, renamed({ engine: 'mysql' })))).toEqual(['destructive']);
  });

  it.each([
    ['its field changes', { kind: 'Instance' }, { instanceClass: 'small' }, ['protected']],
    [
      'its field changes and it adopts nothing',
      { kind: 'Instance' },
      { instanceClass: 'small', name: '' },
      ['protected'],
    ],
    ['the rule no longer names it', { resource: 'db' }, {}, ['protected']],
    ['nothing changes', { kind: 'Instance' }, {}, []],
  ])('protect follows a renamed key: %s', async (_, rule, parameters, reasons) => {
    expect(reasonsOf(await checkTemplates(old, renamed(parameters), protecting(rule)))).toEqual(reasons);
  });

  it('another group leaves the old object running, and one approval covers the diff', async () => {
    const report = await checkTemplates(old, instance(V2, KEEP, { name: 'orders', instanceClass: 'small' }));
    expect(report.groups.map(actionsOf)).toEqual([['abandon db!', 'create db']]);
    expect(pathsOf(report)).toEqual(['spec.forProvider.instanceClass']);
    expect(textOf(report)).toContain('The old object stays, and still manages the real resource');
  });
});

it('a resource that passes between two XRs that stay is followed', async () => {
  const piece = `{{ if $xr.spec.owns }}\n${instance(V1, {}, { name: 'orders' })}\n{{ end }}`;
  const owner = (name) => ['a', 'b'].map((each) => xr({ owns: each === name }, { name: each }));
  const report = await checkEdit(
    { 'xrs.yaml': owner('a'), 'composition.yaml': composing(piece) },
    { 'xrs.yaml': owner('b') },
  );
  expect(report.cases.map(({ changes }) => changes)).toMatchObject([
    [{ destructive: true, successor: { case: 'XApp/b', adoption: 'certain' } }],
    [{ predecessor: { case: 'XApp/a', fields: [] } }],
  ]);
});

it('finds each resource again, however the keys are dealt anew', async () => {
  const names = ['a', 'b', 'c', 'd'];
  const dealt = (apiVersion, policies, order) =>
    order.map((name, index) =>
      instance(apiVersion, policies, { key: `db${index}`, name, instanceClass: `class-${name}` }),
    );
  const orders = fc.shuffledSubarray(names, { minLength: names.length });
  await fc.assert(
    fc.asyncProperty(orders, async (order) => {
      const { summary } = await migrate(dealt(V1, ORPHAN, names), dealt(V2, KEEP, order));
      expect(summary).toContain('adopts 4 resources unchanged: a faithful migration');
    }),
    { seed: 1, numRuns: 8 },
  );
});
