import { describe, expect, it } from 'vitest';
import { listDocuments } from '../../src/check/listing.ts';
import { planCheck } from '../../src/check/plan.ts';
import { defaultFunctionSettings } from '../../src/engine/pipeline/function-settings.ts';
import { actionsOf, checkEdit, checkFiles, codesOf, composing } from '../support/check.ts';
import { bundleOf, composition, managed, observed, templateStep, xr, xrd } from '../support/manifests.ts';

const db = managed('db');
const basics = { 'a/xr.yaml': xr(), 'composition.yaml': composing(db) };
const idsOf = ({ cases }) => cases.map(({ id }) => id);
const called = (name, key, labels) => composition([templateStep(managed(key))], { name, labels });

describe('finding cases', () => {
  it('tells documents apart by kind, and lists why', async () => {
    const head = bundleOf({
      'xr.yaml': composing(db),
      'composition.json': JSON.stringify(xr({}, { namespace: 'team' })),
      'ci.yml': 'on: push',
      'o.yaml': observed('db'),
    });
    expect(
      listDocuments(await planCheck({ head, settings: defaultFunctionSettings })).map(({ file, role, why }) => [
        file,
        role,
        why,
      ]),
    ).toEqual([
      ['ci.yml', 'ignored', 'it has no apiVersion or no kind'],
      ['composition.json', 'xr', 'case XApp/team/shop, through "xapp" in xr.yaml'],
      ['o.yaml', 'observed', 'it has the key "db", and belongs to XApp/team/shop'],
      ['xr.yaml', 'composition', 'chosen for XApp/team/shop'],
    ]);
  });

  const other = xr({}, { name: 'other' });
  it.each([
    [
      'Helm templates',
      {
        'chart/Chart.yaml': 'name: c',
        'chart/templates/xr.yaml': other,
        'chart/templates/b.yaml': 'kind: XApp\n{{ if .x }}',
      },
    ],
    ['kuttl assertions', { 'e2e/01-assert.yaml': other }],
    [
      'Chainsaw assertions',
      {
        'e2e/t.yaml': {
          apiVersion: 'chainsaw.kyverno.io/v1alpha1',
          kind: 'Test',
          spec: { steps: [{ try: [{ assert: { file: 'ready.yaml' } }] }] },
        },
        'e2e/ready.yaml': other,
      },
    ],
    ['Kustomize patches', { 'env/kustomization.yaml': { patches: [{ path: 'p.yaml' }] }, 'env/p.yaml': other }],
    ['render output', { 'out.yaml': [{ ...other, status: { conditions: [{ type: 'Ready' }] } }, observed('db')] }],
    ['files outside the paths', { 'crosscheck.yaml': { paths: ['!old'] }, 'old/xr.yaml': other }],
  ])('leaves out %s', async (_, files) => {
    const report = await checkFiles({ ...basics, ...files });
    expect([report.verdict, idsOf(report), report.diagnostics]).toEqual(['passed', ['XApp/shop'], []]);
  });

  it('takes an XR exported from a cluster', async () => {
    const live = {
      ...xr({}, { name: 'live', resourceVersion: '7', uid: 'u', managedFields: [] }),
      status: { conditions: [{ type: 'Ready', status: 'True' }] },
    };
    expect((await checkFiles({ ...basics, 'live.yaml': live })).cases.map(({ status }) => status)).toEqual([
      'added',
      'added',
    ]);
  });

  it('refuses to pass with no case at all', async () => {
    await expect(checkFiles({ 'composition.yaml': composing(db) })).rejects.toMatchObject({ code: 'no-cases' });
  });

  it('takes the nearest of two documents with one name, and reports the file', async () => {
    const { cases } = await checkFiles({
      'a/xr.yaml': xr(),
      'a/c.yaml': called('same', 'one'),
      'b/xr.yaml': xr(),
      'b/deep/c.yaml': called('same', 'two'),
    });
    expect(cases.map((found) => [found.id, actionsOf(found), found.inputs])).toEqual([
      ['XApp/shop@a/xr.yaml', ['create one'], ['a/c.yaml', 'a/xr.yaml']],
      ['XApp/shop@b/xr.yaml', ['create two'], ['b/deep/c.yaml', 'b/xr.yaml']],
    ]);
  });

  it('gives a selector that wants one match the nearest', async () => {
    const environment = (name) => ({
      apiVersion: 'apiextensions.crossplane.io/v1beta1',
      kind: 'EnvironmentConfig',
      metadata: { name, labels: { a: 'b' } },
      data: { name },
    });
    const environmentConfigs = [
      { type: 'Selector', selector: { matchLabels: [{ key: 'a', type: 'Value', value: 'b' }] } },
    ];
    const step = {
      step: 'env',
      functionRef: { name: 'function-environment-configs' },
      input: { spec: { environmentConfigs } },
    };
    const { only } = await checkFiles({
      'a/xr.yaml': xr(),
      'a/env.yaml': environment('near'),
      'b/env.yaml': environment('far'),
      'c.yaml': composition([step, templateStep(managed('{{ (first (values .context)).name }}'))]),
    });
    expect(actionsOf(only)).toEqual(['create near']);
  });
});

describe('selecting a Composition', () => {
  const both = { 'c.yaml': [called('aws', 'rds', { cloud: 'aws' }), called('gcp', 'sql', { cloud: 'gcp' })] };
  const selector = { compositionSelector: { matchLabels: { cloud: 'gcp' } } };

  it.each([
    ['a reference', { crossplane: { compositionRef: { name: 'gcp' } } }, undefined, ['gcp']],
    ['a selector', selector, undefined, ['gcp']],
    ['the default', {}, { defaultCompositionRef: { name: 'aws' } }, ['aws']],
    ['a selector before the default', selector, { defaultCompositionRef: { name: 'aws' } }, ['gcp']],
    [
      'the enforced one before all',
      { compositionRef: { name: 'gcp' } },
      { enforcedCompositionRef: { name: 'aws' } },
      ['aws'],
    ],
    ['one case for each of a tie', {}, undefined, ['aws', 'gcp']],
  ])('goes by %s', async (_, spec, definition, chosen) => {
    const report = await checkFiles({ ...both, 'xr.yaml': xr(spec), 'xrd.yaml': definition && xrd(definition) });
    expect(report.cases.map((found) => found.composition)).toEqual(chosen);
    expect(new Set(idsOf(report)).size).toBe(chosen.length);
  });

  it.each([
    [{ compositionSelector: { cloud: 'gcp' } }, 'spec.compositionSelector.matchLabels: Required value'],
    [{ compositionRef: { id: 'gcp' } }, 'spec.compositionRef.name: Required value'],
  ])('is refused for %j', async (spec, refusal) => {
    const { only } = await checkFiles({ 'c.yaml': called('gcp', 'sql'), 'xr.yaml': xr(spec), 'xrd.yaml': xrd() });
    expect(only).toMatchObject({ status: 'failed', diagnostics: [{ message: expect.stringContaining(refusal) }] });
  });

  it('fails with the near misses when none fits', async () => {
    const { only } = await checkFiles({
      ...both,
      'xr.yaml': xr({ compositionSelector: { matchLabels: { cloud: 'azure' } } }),
    });
    expect(only).toMatchObject({
      status: 'failed',
      diagnostics: [{ code: 'no-composition', message: expect.stringMatching(/"aws".*"gcp".*lacks/) }],
    });
  });

  it('warns that an XR which exists does not select again', async () => {
    const { only } = await checkEdit(
      { ...both, 'xr.yaml': xr(selector) },
      { 'xr.yaml': xr({ compositionSelector: { matchLabels: { cloud: 'aws' } } }) },
    );
    expect([actionsOf(only), codesOf(only)]).toEqual([[], ['never-ready', 'composition-kept']]);
  });
});

describe('observed resources', () => {
  const reading = composing(
    db,
    managed('copy', { from: '{{ .observed.resources.db.resource.status.atProvider.host }}' }),
  );
  const live = (host, metadata) => observed('db', { metadata, status: { atProvider: { host } } });
  const hostsOf = ({ cases }) =>
    cases.map(({ id, changes }) => [id, changes[0].fields.find(({ path }) => path === 'spec').after.forProvider.from]);
  const two = { 'xrs.yaml': [xr({}, { name: 'a' }), xr({}, { name: 'b' })], 'c.yaml': reading };

  it('attach by owner, else by label', async () => {
    const ownerReferences = [{ kind: 'XApp', name: 'b', uid: 'from-a-cluster', controller: true }];
    const labels = { 'crossplane.io/composite': 'a' };
    const report = await checkFiles({
      ...two,
      'live/all.yaml': [live('owned', { name: 'one', ownerReferences, labels }), live('labelled', { labels })],
    });
    expect(hostsOf(report)).toEqual([
      ['XApp/a', 'labelled'],
      ['XApp/b', 'owned'],
    ]);
  });

  it('attach to the only XR in their folder, even without a name', async () => {
    expect(
      hostsOf(
        await checkFiles({ 'c.yaml': reading, 'a/xr.yaml': xr(), 'a/o.yaml': live('beside', { name: undefined }) }),
      ),
    ).toEqual([['XApp/shop', 'beside']]);
  });

  it('are separate scenarios in separate folders', async () => {
    const labels = { 'crossplane.io/composite': 'shop' };
    const report = await checkFiles({
      'c.yaml': reading,
      'xr.yaml': xr(),
      'up/o.yaml': live('up', { labels }),
      'down/o.yaml': live('down', { labels }),
    });
    expect(hostsOf(report)).toEqual([
      ['XApp/shop~down', 'down'],
      ['XApp/shop~up', 'up'],
    ]);
  });

  it('are listed when they attach to nothing', async () => {
    const report = await checkFiles({ ...two, 'o.yaml': live('lost') });
    expect([report.verdict, codesOf(report)]).toEqual(['passed', ['unattached-resource']]);
  });

  it('are news when a second XR in their folder detaches them', async () => {
    const { diagnostics } = await checkFiles(
      { ...two, 'o.yaml': live('lost') },
      { 'c.yaml': composing(managed('db')), 'xr.yaml': xr(), 'o.yaml': live('lost') },
    );
    expect(diagnostics.map(({ code, preexisting }) => [code, preexisting ?? false])).toEqual([
      ['unattached-resource', false],
    ]);
  });
});

describe('pairing the two sides', () => {
  it('sees no change in moved files', async () => {
    const base = {
      'a/xr.yaml': xr({ n: 1 }),
      'b/xr.yaml': xr({ n: 2 }),
      'c.yaml': composing(managed('db', { n: '{{ $xr.spec.n }}' })),
    };
    const report = await checkFiles(
      { 'y/xr.yaml': base['b/xr.yaml'], 'z/xr.yaml': base['a/xr.yaml'], 'apis/d.yaml': base['c.yaml'] },
      base,
    );
    expect([report.verdict, report.summary, report.groups]).toEqual(['passed', '2 XRs are unchanged.', []]);
  });

  it('takes a new namesake in another folder for another document', async () => {
    const namesake = composition([templateStep(db)], { name: 'xapp', kind: 'XOther' });
    expect((await checkEdit(basics, { 'b/all.yaml': [namesake, xr({}, {}, 'XOther')] })).verdict).toBe('passed');
  });

  it('follows an XR that is both moved and edited', async () => {
    const { cases } = await checkEdit(basics, { 'a/xr.yaml': undefined, 'b/xr.yaml': xr({ size: 2 }) });
    expect(cases).toMatchObject([{ status: 'changed', changes: [], composite: [{ path: 'spec.size', after: 2 }] }]);
  });

  it("seeks cases under both sides' paths", async () => {
    const report = await checkEdit(basics, { 'crosscheck.yaml': { paths: ['!a'] }, 'composition.yaml': composing('') });
    expect(actionsOf(report.only)).toEqual(['delete db!']);
  });
});
