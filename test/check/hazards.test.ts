import { describe, expect, it } from 'vitest';
import { actionsOf, checkEdit, checkTemplates, codesOf, composing, databaseCrd, onceReady } from '../support/check.ts';
import { composition, emit, managed, observed, templateStep, xr, xrd } from '../support/manifests.ts';

const db = managed('db');
const named = (name) => ({ metadata: { name } });
const external = (name) => ({ metadata: { annotations: { 'crossplane.io/external-name': name } } });
const orphan = { spec: { deletionPolicy: 'Orphan' } };
const object = (name) =>
  managed(
    'wrapped',
    { manifest: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } } },
    { apiVersion: 'kubernetes.crossplane.io/v1alpha2', kind: 'Object' },
  );

describe('what a cluster does with a dangerous change', () => {
  it.each([
    ['a key is removed', [db, managed('cache')], db, ['delete cache!']],
    [
      'a loop index shifts',
      [managed('n0', { zone: 'a' }), managed('n1', { zone: 'b' })],
      managed('n0', { zone: 'b' }),
      ['update n0', 'delete n1!'],
    ],
    ['a key is renamed', db, managed('database'), ['create database', 'delete db!']],
    [
      'a key is renamed under the same name',
      managed('a', {}, named('x')),
      managed('b', {}, named('x')),
      ['delete a!', 'create b'],
    ],
    ['the kind changes', db, managed('db', {}, { kind: 'Cluster' }), ['abandon db!', 'create db']],
    ['the group changes', db, managed('db', {}, { apiVersion: 'db.m.example.org/v1' }), ['abandon db!', 'create db']],
    ['only the version changes', db, managed('db', {}, { apiVersion: 'db.example.org/v2' }), ['update db']],
    [
      'the external name changes',
      managed('db', {}, external('a')),
      managed('db', {}, external('b')),
      ['abandon db!', 'create db'],
    ],
    ['an external name is set', db, managed('db', {}, external('b')), ['abandon db!', 'create db']],
    [
      'the external name is spelled out',
      managed('db', {}, named('a')),
      managed('db', {}, { metadata: { name: 'a', ...external('a').metadata } }),
      ['update db'],
    ],
    ['the object inside an Object is renamed', object('a'), object('b'), ['abandon wrapped!', 'create wrapped']],
    ['the pipeline returns nothing', [db, managed('cache')], '', ['delete cache!', 'delete db!']],
    ['an orphan goes', [db, managed('old', {}, orphan)], db, ['delete old']],
    [
      'a resource waits for one that is new',
      [db, onceReady('db', managed('user'))],
      [db, managed('network'), onceReady('network', managed('user'))],
      ['create network', 'delete user!', 'create user'],
    ],
    [
      'a resource is orphaned only by the change that removes it',
      db,
      [
        managed('next'),
        `{{- if not (hasKey .observed.resources "next") }}\n${managed('db', {}, orphan)}\n{{- end }}`,
      ].map((piece) => piece.replace('.observed.resources', '(.observed.resources | default dict)')),
      ['delete db!', 'create next'],
    ],
  ])('%s', async (_, before, after, actions) => {
    const { only, verdict } = await checkTemplates(before, after);
    expect(actionsOf(only)).toEqual(actions);
    expect(verdict).toBe(actions.some((action) => action.endsWith('!')) ? 'needs-approval' : 'passed');
  });

  it.each([
    [{}, true],
    [{ deletionPolicy: 'Orphan' }, false],
    [{ deletionPolicy: 'Orphan', managementPolicies: ['*'] }, false],
    [{ deletionPolicy: 'Orphan', managementPolicies: ['Observe', 'Delete'] }, true],
    [{ managementPolicies: ['Observe', 'Create'] }, false],
    [{ managementPolicies: [] }, true],
    [{ deletionPolicy: 'Orphan' }, true, 'db.m.example.org/v1'],
  ])('deleting a resource with %j is destructive: %s', async (spec, destructive, apiVersion = 'db.example.org/v1') => {
    const { only } = await checkTemplates([db, managed('old', {}, { spec, apiVersion })], db);
    expect(only.changes).toMatchObject([{ action: 'delete', destructive }]);
  });

  it("judges a deletion by the live object's policy", async () => {
    const { only } = await checkTemplates([db, managed('old')], db, { 'live.yaml': observed('old', orphan) });
    expect(actionsOf(only)).toEqual(['delete old']);
  });

  it('ignores a new name for an object that exists, and says so', async () => {
    const { only, verdict } = await checkTemplates(managed('db', {}, named('a')), managed('db', {}, named('b')));
    expect([verdict, only.status, codesOf(only)]).toEqual(['passed', 'unchanged', ['rename-ignored']]);
  });

  it('warns of another account or region', async () => {
    const { only } = await checkTemplates(managed('db', { region: 'a' }), managed('db', { region: 'b' }));
    expect([actionsOf(only), codesOf(only)]).toEqual([['update db'], ['may-move-resource']]);
  });

  it("brings a CRD's default back for a removed field, and warns when that arms deletion", async () => {
    const { only } = await checkTemplates(managed('db', {}, orphan), db, { 'crd.yaml': databaseCrd({}) });
    expect(only.changes[0].fields).toEqual([{ path: 'spec.deletionPolicy', before: 'Orphan', after: 'Delete' }]);
    expect(codesOf(only)).toEqual(['deletion-armed']);
  });

  it('refuses a change to a field that the CRD marks immutable, and never replaces the resource', async () => {
    const crd = databaseCrd({
      engine: {
        type: 'string',
        'x-kubernetes-validations': [{ rule: 'self == oldSelf', message: 'engine is immutable' }],
      },
    });
    const { only, verdict } = await checkTemplates(managed('db', { engine: 'a' }), managed('db', { engine: 'b' }), {
      'crd.yaml': crd,
    });
    expect([verdict, only.changes]).toEqual(['failed', []]);
    expect(only.diagnostics).toMatchObject([
      { code: 'invalid-resource', message: expect.stringContaining('engine is immutable') },
    ]);
  });

  it('applies nothing after a fatal result', async () => {
    const { only, verdict } = await checkTemplates(db, '{{ fail "no" }}');
    expect([verdict, only.status, only.changes]).toEqual(['failed', 'failed', []]);
  });

  it.each([{ size: 'big' }, { sise: 1 }])(
    'has deleted the old resource by the time that it refuses the new %j',
    async (forProvider) => {
      const { only } = await checkTemplates(db, managed('next', forProvider), {
        'crd.yaml': databaseCrd({ size: { type: 'integer' } }),
      });
      expect([only.status, actionsOf(only), codesOf(only)]).toEqual(['failed', ['delete db!'], ['invalid-resource']]);
    },
  );

  it('refuses to delete what a Usage holds', async () => {
    const of = { apiVersion: 'db.example.org/v1', kind: 'Database', resourceRef: { name: 'main' } };
    const usage = emit('usage', { apiVersion: 'protection.crossplane.io/v1beta1', kind: 'ClusterUsage', spec: { of } });
    const held = managed('db', {}, named('main'));
    expect((await checkTemplates([held, usage], usage)).only.diagnostics).toMatchObject([
      { code: 'deletion-blocked', fix: expect.stringMatching(/^Keep "db".*Only if it is meant to be deleted/) },
    ]);
    expect(codesOf((await checkTemplates([held, usage], '')).only)).toEqual([]);
  });

  it("keeps a stored value when the XRD's default changes", async () => {
    const defaulting = (size) => xrd({ spec: { properties: { size: { type: 'string', default: size } } } });
    const base = {
      'xr.yaml': xr(),
      'xrd.yaml': defaulting('small'),
      'c.yaml': composing(managed('db', { size: '{{ $xr.spec.size }}' })),
    };
    expect((await checkEdit(base, { 'xrd.yaml': defaulting('large') })).only.status).toBe('unchanged');
  });

  it.each([
    [
      'other.yaml',
      composition([templateStep(db)], { name: 'other', kind: 'XOne' }),
      composition([templateStep(db)], { name: 'other', kind: 'XTwo' }),
    ],
    ['xrd.yaml', xrd({ version: 'v2', scope: 'Cluster' }), xrd({ version: 'v2', scope: 'Namespaced' })],
  ])('refuses to change what %s is for', async (file, before, after) => {
    const report = await checkEdit({ 'xr.yaml': xr(), 'c.yaml': composing(db), [file]: before }, { [file]: after });
    expect([report.verdict, codesOf(report)]).toEqual(['failed', ['immutable-field']]);
  });
});
