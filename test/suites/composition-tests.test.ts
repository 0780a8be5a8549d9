import { describe, expect, it } from 'vitest';
import { checkEdit, checkFiles, codesOf, reasonsOf } from '../support/check.ts';
import { composition, emit, observed, templateStep, xr, yaml } from '../support/manifests.ts';
import { IMPORTS, KCL_MOD, project, sizeXrd, typedDatabase, withProvider } from '../support/project.ts';
import { kclDatabase, valuesOf } from '../support/sources.ts';

const MAIN = 'functions/db/main.k';
const SUITE = 'tests/db/test.yaml';
const PATHS = { xrPath: 'examples/xr.yaml', compositionPath: 'apis/c.yaml', xrdPath: 'apis/xrd.yaml' };

const database = (forProvider, metadata = {}) => ({
  apiVersion: 'db.example.org/v1',
  kind: 'Database',
  metadata: { annotations: { 'crossplane.io/composition-resource-name': 'db' }, ...metadata },
  spec: { forProvider },
});
const test = (spec, name = 'db') => ({
  apiVersion: 'meta.dev.upbound.io/v1alpha1',
  kind: 'CompositionTest',
  metadata: { name },
  spec: { ...PATHS, ...spec },
});
const asserting = (...assertResources) => test({ assertResources });
const ofTests = ({ diagnostics }) => diagnostics.filter(({ code }) => code !== 'missing-schemas');
const countsOf = ({ summary }) => /Composition tests: (.*)\./.exec(summary)?.[1];
const run = (suite, files = {}, options = withProvider()) =>
  checkFiles({ ...project(), [SUITE]: suite, ...files }, undefined, options);

const inKcl = (size) => ({
  'tests/db/kcl.mod': KCL_MOD,
  'tests/db/main.k': `import models.io.upbound.dev.meta.v1alpha1 as meta
${IMPORTS}items = [meta.CompositionTest {
    metadata.name = "db"
    spec = ${JSON.stringify(PATHS)} | {assertResources = [db.Database {spec.forProvider.size = ${size}}]}
}]`,
});

describe('a composition test', () => {
  it.each([
    ['KCL', inKcl, 'tests/db/main.k', 5],
    ['YAML', (size) => ({ [SUITE]: asserting(database({ size })) }), SUITE, 10],
    ['YAML with items', (size) => ({ [SUITE]: { items: [asserting(database({ size }))] } }), SUITE, 11],
    [
      'Go templates',
      (size) => ({
        'tests/db/a.gotmpl': yaml({ items: [asserting(database({ size: 0 }))] }).replace(
          'size: 0',
          `size: {{ add ${size} 0 }}`,
        ),
      }),
      'tests/db/a.gotmpl',
      5,
    ],
  ])('runs in %s, with and without the CRDs', async (_, suiteOf, file, line) => {
    for (const options of [withProvider(), {}]) {
      const passing = await checkFiles({ ...project(), ...suiteOf(1) }, undefined, options);
      expect([passing.verdict, countsOf(passing), ofTests(passing)]).toEqual(['passed', '1 passed', []]);
      const failing = await checkFiles({ ...project(), ...suiteOf(2) }, undefined, options);
      expect([failing.verdict, ofTests(failing)]).toMatchObject([
        'failed',
        [{ file, line, message: expect.stringContaining('spec.forProvider.size is 1, but should be 2') }],
      ]);
    }
  });

  it('fails a check only if it newly fails', async () => {
    const base = { ...project(), ...inKcl(1) };
    expect((await checkEdit(base, { [MAIN]: typedDatabase('size = 2') })).verdict).toBe('failed');
    expect((await checkEdit({ ...base, ...inKcl(5) }, { 'README.yaml': 'a: b' })).verdict).toBe('passed');
  });

  const listed = { [MAIN]: typedDatabase('zones = ["a", "(b)"], tags = {a = "1", b = "2"}') };
  it.each([
    [database({ tags: { a: '1' }, zones: ['a', String.raw`\(b)` + '\\'] }), '1 passed', ''],
    [database({ zones: ['a'] }), '0 passed, 1 failed', 'zones is ["a","(b)"], but should be ["a"]'],
    [database({ tags: { a: 1 } }), '0 passed, 1 failed', 'tags.a is "1", but should be 1'],
    [
      database({}, { name: 'other' }),
      '0 passed, 1 failed',
      'there is no Database "db" named "other", only Database "db"',
    ],
    [database({ '(length(zones))': 2 }), '0 passed, 1 not run', 'is an expression'],
    [database({ tier: 'basic' }), '0 passed, 1 not run', 'may be a default'],
    [{ ...database({}), spec: { deletionPolicy: 'Delete', managementPolicies: ['*'] } }, '1 passed', ''],
    [{ ...database({}), spec: { deletionPolicy: 'Orphan' } }, '0 passed, 1 failed', 'is "Delete"'],
    [xr({ size: 1 }), '1 passed', ''],
  ])('judges %j', async (expected, counts, message) => {
    const report = await run(asserting(expected), listed, {});
    expect([countsOf(report), ofTests(report)[0]?.message ?? '']).toEqual([counts, expect.stringContaining(message)]);
  });

  it('passes as any release of up would render it', async () => {
    const files = { [MAIN]: typedDatabase('size = len(oxr.metadata.uid or "") // 10') };
    const early = database({ size: 0 }, { generateName: 'shop-', ownerReferences: [{ uid: '' }] });
    expect(countsOf(await run(asserting(early), files))).toBe('1 passed');
    const { diagnostics } = await run(asserting(database({ size: 3 })), files);
    expect(diagnostics[0].message).toContain('size is 0, but should be 3');
    const named = {
      [MAIN]: files[MAIN].replace('metadata.annotations', 'metadata.name = "db"\n    metadata.annotations'),
    };
    expect(countsOf(await run(asserting(database({ size: 3 }, { name: 'db' })), named))).toBe('1 passed');
    expect(countsOf(await run(asserting(database({}, { name: 'db', generateName: 'shop-' })), named))).toBe('1 passed');
  });

  it.each([
    [{ [SUITE]: test({ xrPath: 'gone.yaml' }) }, 'there is no file gone.yaml'],
    [{ [SUITE]: test({ xrPath: '' }) }, 'it needs "xr" or "xrPath"'],
    [{ [SUITE]: test({ xr: xr({}, {}, 'XOther') }) }, 'its Composition is for XApp'],
    [{ [SUITE]: test({ xr: xr({ size: 11 }) }) }, 'the render fails'],
    [{ [SUITE]: 'kind: CompositionTest\n  : [' }, 'tests/db'],
    [inKcl('nope'), "name 'nope' is not defined"],
  ])('fails if it is wrong: %#', async (files, message) => {
    const report = await run(undefined, files);
    expect(report.verdict).toBe('failed');
    expect(ofTests(report).find(({ code }) => code === 'assertion-failed').message).toContain(message);
  });

  it('is not run in Python, and an end-to-end test is passed over', async () => {
    const report = await run(undefined, {
      'tests/py/main.py': 'test = compositiontest.CompositionTest()',
      'tests/e2e/kcl.mod': KCL_MOD,
      'tests/e2e/main.k': 'items = [meta.E2ETest {secret = file.read("credentials")}]',
    });
    expect([countsOf(report), ofTests(report)]).toMatchObject([
      '0 passed, 1 not run',
      [{ code: 'test-not-run', message: expect.stringContaining('written in Python') }],
    ]);
  });

  it('shows no secret', async () => {
    const secret = (password) => ({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'a' },
      stringData: { password },
    });
    const code = `items = [${JSON.stringify(secret('x')).replace('"x"', '"real" + "-password"')}]`;
    const report = await run(asserting(secret('wanted-password')), { [MAIN]: code });
    expect(countsOf(report)).toBe('0 passed, 1 failed');
    expect(JSON.stringify(report.diagnostics)).not.toMatch(/real-password|wanted-password/);
  });

  it('needs approval to be removed, but not to be renamed or to assert something else', async () => {
    const base = { ...project(), [SUITE]: [test({}, 'a'), test({}, 'b')] };
    expect(reasonsOf(await checkEdit(base, { [SUITE]: test({}, 'a') }))).toEqual(['rules']);
    expect(reasonsOf(await checkEdit(base, { [SUITE]: [test({}, 'a'), asserting(xr())] }))).toEqual([]);
  });

  it.each([
    ['its models need a download', inKcl(1)],
    ['it is in Python', { 'tests/db/main.py': 'test = CompositionTest()' }],
  ])('needs approval to be removed, but not to be moved, where %s', async (_, suite) => {
    const gone = Object.fromEntries(Object.keys(suite).map((file) => [file, undefined]));
    const moved = Object.entries(suite).map(([file, text]) => [file.replace('/db/', '/other/'), text]);
    const reasonsAfter = async (edits) => reasonsOf(await checkEdit({ ...project(), ...suite }, edits, withProvider()));
    expect(await reasonsAfter(gone)).toEqual(['rules']);
    expect(await reasonsAfter({ ...gone, ...Object.fromEntries(moved) })).toEqual([]);
  });
});

describe('what a composition test holds', () => {
  const inline = (size) => test({ xr: xr({ size }) }, `size-${size}`);
  const idsOf = ({ cases }) => cases.filter(({ generated }) => !generated).map(({ id }) => id);

  it('is a case if it is an XR, and no rival of an example with its name', async () => {
    const base = { ...project(), [SUITE]: inline(5) };
    const report = await checkEdit(base, { [MAIN]: typedDatabase('size = min(oxr.spec.size, 4)') });
    expect(idsOf(report)).toEqual(['XApp/shop', 'XApp/shop@tests/db:size-5']);
    expect([valuesOf(report.cases[1]), report.cases[1].line]).toEqual([['5 -> 4'], 9]);
    const replaced = await checkEdit(base, { [SUITE]: inline(6) });
    expect([replaced.verdict, replaced.cases.map(({ status }) => status)]).toEqual(['passed', ['unchanged', 'added']]);
  });

  it('is no case if its XRD has always refused it', async () => {
    const limited = (maximum) => ({ 'apis/xrd.yaml': sizeXrd({ type: 'integer', default: 1, maximum }) });
    const refused = await run(inline(5), { ...limited(4), [MAIN]: kclDatabase(1) });
    expect([refused.verdict, idsOf(refused), countsOf(refused)]).toEqual(['passed', ['XApp/shop'], '1 passed']);
    const narrowed = await checkEdit({ ...project(), [SUITE]: inline(5), ...limited(5) }, limited(4));
    expect(narrowed.cases[1]).toMatchObject({ id: 'XApp/shop@tests/db:size-5', status: 'failed' });
  });

  it('is a mock for both sides if it is observed and not unready', async () => {
    const seen = (id, status) =>
      observed('db', { status: { atProvider: { id }, conditions: [{ type: 'Ready', status }] } });
    const suite = (id) => [
      test({ observedResources: [seen('', 'False')] }, 'a'),
      test({ observedResources: [seen(id, 'True')] }),
    ];
    const code = (suffix) =>
      typedDatabase(`tier = (option("params").ocds?.db?.Resource?.status?.atProvider?.id or "") + "${suffix}"`);
    const base = { ...project(code('')), [SUITE]: suite('old') };
    expect(valuesOf((await checkEdit(base, { [MAIN]: code('!'), [SUITE]: suite('new') })).only)).toEqual([
      'new -> new!',
    ]);
  });

  it('is there for functions to ask for if it is an extra resource or the context', async () => {
    const requirements = {
      requiredResources: [{ requirementName: 'c', apiVersion: 'v1', kind: 'ConfigMap', name: 'sizes' }],
    };
    const tier = '{{ (index .requiredResources.c.items 0).resource.data.tier }}-{{ .context.zone }}';
    const compositionOf = (suffix) =>
      composition([{ ...templateStep(emit('db', { spec: { forProvider: { tier: tier + suffix } } })), requirements }]);
    const extraResources = [
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'sizes' }, data: { tier: 'pro' } },
    ];
    const suite = test({ extraResources, context: { zone: 'a' }, assertResources: [database({ tier: 'pro-a' })] });
    const base = { ...project(), 'apis/c.yaml': compositionOf(''), [SUITE]: suite };
    expect(countsOf(await checkFiles(base))).toBe('1 passed');
    const { only } = await checkEdit(base, { 'apis/c.yaml': compositionOf('!') });
    expect([valuesOf(only), codesOf(only)]).toEqual([['pro-a -> pro-a!'], ['never-ready']]);
  });
});
