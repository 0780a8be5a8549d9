import { describe, expect, it } from 'vitest';
import { listDocuments } from '../../src/check/listing.ts';
import { planCheck } from '../../src/check/plan.ts';
import { defaultFunctionSettings } from '../../src/engine/pipeline/function-settings.ts';
import { checkEdit, checkFiles, codesOf, composing, reasonsOf } from '../support/check.ts';
import { bundleOf, composition, managed, observed, templateStep, xr, xrd } from '../support/manifests.ts';

const db = managed('db');
const basics = { 'xr.yaml': xr(), 'c.yaml': composing(db) };
const realIdsOf = ({ cases }) => cases.filter(({ generated }) => !generated).map(({ id }) => id);
const reasonsFor = async (base, edits) => reasonsOf(await checkEdit(base, edits));

describe('changed code that no case reads', () => {
  const project = { apiVersion: 'meta.dev.upbound.io/v1alpha1', kind: 'Project', metadata: { name: 'p' }, spec: {} };
  const editing = (file, others = {}) =>
    reasonsFor({ ...basics, 'upbound.yaml': project, ...others, [file]: 'a = 1' }, { [file]: 'a = 2' });

  it.each([
    'tests/e2e/main.k',
    'tests/e2e/kcl.mod.lock',
    'test/main.k',
    'team/tests/one/main.k',
    'module/main_test.k',
    'functions/f/tests/helpers.py',
    'functions/f/test_fn.py',
    'functions/f/fn_test.go',
  ])('passes if it is a test: %s', async (file) => {
    expect(await editing(file)).toEqual([]);
  });

  it.each([
    ['functions/f/fn.py', {}],
    ['functions/tests/main.k', {}],
    ['envs/test/main.k', {}],
    ['contests/main.k', {}],
    ['tests/lib.k', { 'main.k': 'import tests.lib' }],
    ['tests/lib/main.k', { 'f/kcl.mod': '[dependencies]\nlib = { path = "../tests/lib" }' }],
    ['apis/tests/main.k', { 'apis/tests/c.yaml': composition([templateStep(db)], { name: 'o', kind: 'XTest' }) }],
  ])('is held if it may be no test: %s', async (file, others) => {
    expect(await editing(file, others)).toEqual(['unread']);
  });

  const [small, large] = [1, 2].map((size) => managed('db', { size }));
  const more = `${small}\n${managed('more')}`;
  const open = (text) => text.replace('Database', 'DB_KIND').replace('example.org', () => '__DOMAIN__');
  const built = (source, inlined = source) => ({ 'db.tmpl': source, 'c.yaml': composing('# Built', inlined) });
  it.each([
    ['is edited and inlined again', built(small), built(large), []],
    ['grows and is inlined again', built(small), built(more), []],
    ['is saved with other line ends', built(small), built(large.replaceAll('\n', '\r\n'), large), []],
    ['is new and inlined', { 'c.yaml': composing(small) }, built(large), []],
    ['is built with its placeholders filled in', built(open(small), small), built(open(large), large), []],
    ['has placeholders and is not built', built(open(small), small), built(open(large), small), ['unread']],
    ['gains a placeholder and is not built', built(small), built(open(small), small), ['unread']],
    ['is edited but not built', built(small), built(large, small), ['unread']],
    ['grows but is not built', built(small), built(more, small), ['unread']],
    ['loses its end but is not built', built(more), built(small, more), ['unread']],
    ['is emptied but not built', built(small), built('', small), ['unread']],
    ['is removed but not built', built(small), { 'db.tmpl': undefined }, ['unread']],
    [
      'is built into only one of two Compositions',
      { ...built(small), 'o.yaml': composition([templateStep(small)], { name: 'o' }) },
      built(large),
      ['unread'],
    ],
  ])('when it %s', async (_, base, edits, reasons) => {
    expect(await reasonsFor({ ...basics, ...base }, edits)).toEqual(reasons);
  });

  const script = (size) => `kind = "Composition"\n_size = ${size}`;
  it.each([
    ['along with its output', script, large, []],
    ['without its output', script, small, ['unread']],
    ['that is a function too', (size) => `${script(size)}\noxr = option("params").oxr`, large, ['unread']],
  ])('when it is a build script %s', async (_, textOf, output, reasons) => {
    const base = { ...basics, 'c.yaml': composing(small), 'build.k': textOf(1) };
    expect(await reasonsFor(base, { 'c.yaml': composing(output), 'build.k': textOf(2) })).toEqual(reasons);
  });

  it.each([
    ['only a build script', {}, []],
    ['a function too', { 'main.k': 'import .data\noxr = option("params").oxr' }, ['unread']],
  ])('when %s imports it', async (_, others, reasons) => {
    const base = { ...basics, ...others, 'build.k': `import .data\n${script(1)}`, 'data.k': 'a = 1' };
    expect(await reasonsFor(base, { 'c.yaml': composing(large), 'data.k': 'a = 2' })).toEqual(reasons);
  });
});

describe('an example that is broken on both sides', () => {
  const failing = (size, why = 'broken', first = '') =>
    composing(
      `{{ if eq .observed.composite.resource.metadata.name "bad" }}\n${first}\n{{ fail "${why}" }}{{ end }}`,
      managed('db', { size }),
    );
  const bad = (spec = {}) => xr(spec, { name: 'bad' });
  const base = { 'xr.yaml': xr(), 'bad/xr.yaml': bad(), 'c.yaml': failing(1) };
  const edit = { 'c.yaml': failing(2) };
  const seed = (size) => ({ 'bad/o.yaml': observed('db', { spec: { forProvider: { size } } }) });

  it('holds nothing back once another case reaches the change', async () => {
    const report = await checkEdit(base, edit);
    expect([report.verdict, report.only.status, report.only.preexisting]).toEqual(['passed', 'failed', true]);
  });

  it('holds nothing back once a generated XR does', async () => {
    const definition = xrd({ spec: { properties: { size: { type: 'integer' } } } });
    const refused = { 'xr.yaml': xr({ size: 'big' }), 'xrd.yaml': definition, 'c.yaml': composing(db) };
    const report = await checkEdit(refused, { 'c.yaml': composing(managed('db', { size: 2 })) });
    expect([report.verdict, report.only.status]).toEqual(['passed', 'failed']);
    expect(report.cases).toContainEqual(expect.objectContaining({ generated: true, status: 'changed' }));
  });

  it('does not count as reaching the lines that only it runs', async () => {
    const noting = (note) => ({ 'c.yaml': failing(1, 'broken', `{{ $note := ${note} }}`) });
    expect(codesOf(await checkEdit({ ...base, ...noting(1) }, noting(2)))).toContain('unexercised-change');
  });

  it.each([
    ['it is edited', base, { ...edit, 'bad/xr.yaml': bad({ size: 1 }) }],
    ['it fails in another way', base, { 'c.yaml': failing(2, 'worse') }],
    ['an input of its own changes too', { ...base, ...seed(1) }, { ...edit, ...seed(2) }],
    [
      'no XR gets through',
      { ...base, 'c.yaml': composing('{{ fail "no" }}') },
      { 'c.yaml': composing('{{ fail "no" }}', db) },
    ],
  ])('is held if %s', async (_, files, edits) => {
    expect(await reasonsFor(files, edits)).toContain('unknown-effect');
  });
});

describe('samples and templates of XRs', () => {
  const named = (name, spec = {}) => xr(spec, { name });
  const chainsaw = {
    apiVersion: 'chainsaw.kyverno.io/v1alpha1',
    kind: 'Test',
    spec: { steps: [{ try: [{ apply: { file: 'install.yaml' } }] }] },
  };
  const gatekeeper = (object) => ({
    apiVersion: 'test.gatekeeper.sh/v1alpha1',
    kind: 'Suite',
    tests: [{ cases: [{ object, inventory: ['samples/live.yaml'] }] }],
  });
  const kyverno = { apiVersion: 'cli.kyverno.io/v1alpha1', kind: 'Test', resources: ['sample.yaml'] };
  const braced = named(`$\{NAME}`);

  it.each([
    ['a binding for a name', { 'e2e/x.yaml': named('($name)') }],
    [
      'a binding in what Chainsaw applies',
      { 'e2e/t.yaml': chainsaw, 'e2e/install.yaml': named('a', { size: '($size)' }) },
    ],
    ['a shell variable', { 'claim.yaml': named('$CLAIM_NAME') }],
    ['a braced variable in a template', { 'claim-tmpl.yaml': braced }],
    [
      "Gatekeeper's samples",
      {
        'p/suite.yaml': gatekeeper('samples/a.yaml'),
        'p/samples/a.yaml': named('a'),
        'p/samples/live.yaml': observed('db'),
      },
    ],
    ["Kyverno's samples", { 'p/kyverno-test.yaml': kyverno, 'p/sample.yaml': named('a') }],
  ])('are no cases: %s', async (_, files) => {
    const report = await checkFiles({ ...basics, ...files });
    expect([report.verdict, realIdsOf(report), report.diagnostics]).toEqual(['passed', ['XApp/shop'], []]);
  });

  it.each([
    ['what Chainsaw applies as written', { 'e2e/t.yaml': chainsaw, 'e2e/install.yaml': named('a') }],
    ['brackets in a value', { 'a.yaml': named('a', { price: '($5)' }) }],
    ["Flux's variables", { 'a.yaml': braced }],
    [
      'a real XR that a policy is tested on',
      { 'p/suite.yaml': gatekeeper('../prod/a.yaml'), 'prod/a.yaml': named('a') },
    ],
  ])('do not include %s', async (_, files) => {
    expect(realIdsOf(await checkFiles({ ...basics, ...files }))).toHaveLength(2);
  });

  it('cannot hide an XR', async () => {
    expect(await reasonsFor({ ...basics, 'p/sample.yaml': named('a') }, { 'p/test.yaml': kyverno })).toEqual([
      'removed',
    ]);
  });

  it('are listed, and leave the rest of their file alone', async () => {
    const head = bundleOf({ 'all.yaml': [named('$NAME'), xr(), composing(db)] });
    const listed = listDocuments(await planCheck({ head, settings: defaultFunctionSettings }));
    expect(listed.map(({ role }) => role)).toEqual(['skipped', 'xr', 'composition']);
    expect(listed[0].why).toBe('it is a template, with a placeholder in its name');
  });
});

describe("a fixture with an XR's name", () => {
  const two = { 'xrs.yaml': [xr({}, { name: 'a' }), xr({}, { name: 'b' })], 'c.yaml': composing(db) };
  const fixture = (metadata) => observed('db', { metadata });
  const ownersOf = ({ cases }, file) => cases.filter(({ inputs }) => inputs.includes(file)).map(({ id }) => id);

  it.each([
    ['o.yaml', { name: 'b' }],
    ['o.yaml', { name: 'b-x7k2p', generateName: 'b-' }],
    ['observed/b.yaml', { name: 'other' }],
    ['b-observed.yaml', { name: 'other' }],
  ])('attaches to it: %s, %j', async (file, metadata) => {
    expect(ownersOf(await checkFiles({ ...two, [file]: fixture(metadata) }), file)).toEqual(['XApp/b']);
  });

  it.each([
    ['its label names another', { 'o/o.yaml': fixture({ name: 'b', labels: { 'crossplane.io/composite': 'c' } }) }],
    [
      'several have the name',
      { 'o/o.yaml': fixture({ name: 'b' }), 'x/b.yaml': xr({}, { name: 'b', namespace: 'x' }) },
    ],
  ])('is left alone if %s', async (_, files) => {
    expect(codesOf(await checkFiles({ ...two, ...files }))).toContain('unattached-resource');
  });
});
