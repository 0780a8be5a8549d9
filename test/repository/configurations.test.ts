import { describe, expect, it } from 'vitest';
import { actionsOf, checkEdit, checkFiles, codesOf, composing, reasonsOf } from '../support/check.ts';
import { autoReady, composition, emit, managed, templateStep, xr, xrd } from '../support/manifests.ts';
import {
  configurationDependency,
  configurationFiles,
  dependingOn,
  downloadsOf,
  kclDatabase,
  valuesOf,
} from '../support/sources.ts';

const NET = 'example.org/acme/net';
const nested = (key, kind, spec = {}) => emit(key, { apiVersion: 'example.org/v1', kind, spec });
const definition = (kind) =>
  xrd({ kind, spec: { properties: { size: { type: 'integer', default: 3 } } }, status: { id: { type: 'string' } } });
const templated = (kind, ...pieces) => [definition(kind), composition([templateStep(...pieces), autoReady], { kind })];
const net = (...pieces) => configurationFiles(templated('XNet', ...pieces));
const embedding = (version) =>
  configurationFiles(
    [definition('XNet'), composition([{ step: 'net', functionRef: { name: 'acme-netcode' } }], { kind: 'XNet' })],
    [{ function: `${NET}_code`, version }],
  );
const image = (variable, files = {}) => ({ config: JSON.stringify({ config: { Env: [variable] } }), ...files });
const kclImage = (code) =>
  image('FUNCTION_KCL_DEFAULT_SOURCE=/src', {
    'src/kcl.mod': '[dependencies]\nmodels = { path = "./model" }',
    'src/model/sizes.k': 'LARGE = 9',
    'src/main.k': `import models.sizes\n${code}`,
  });

const repository = (version = 'v1.0.0', ...pieces) => ({
  'crossplane.yaml': dependingOn(`${NET}:${version}`),
  'xr.yaml': xr(),
  'c.yaml': composing(nested('net', 'XNet'), ...pieces),
});
const bump = (sources, base = repository()) =>
  checkEdit(base, { 'crossplane.yaml': dependingOn(`${NET}:v2.0.0`) }, downloadsOf(sources));
const addDatabase = (sources, base = repository()) =>
  checkEdit(base, { 'c.yaml': composing(nested('net', 'XNet'), managed('db')) }, downloadsOf(sources));
const summariesOf = ({ groups }) => groups.filter(({ gate }) => gate !== 'pass').map(({ summary }) => summary);
const [V1, V2] = [`${NET}:v1.0.0`, `${NET}:v2.0.0`];
const twoVersions = { [V1]: net(managed('vpc')), [V2]: net(managed('network')) };

describe('the XR of a Configuration', () => {
  it('is rendered, so a bump shows what it loses', async () => {
    const report = await bump(twoVersions);
    expect(actionsOf(report.only)).toEqual(expect.arrayContaining(['delete net/vpc!', 'create net/network']));
    expect(reasonsOf(report)).toEqual(['destructive']);
  });

  it('passes a bump that changes nothing for it', async () => {
    const unused = '{{ if $xr.spec.never }}\n' + managed('other') + '\n{{ end }}';
    const report = await bump({ [V1]: net(managed('vpc')), [V2]: net(managed('vpc'), unused) });
    expect([report.only.status, reasonsOf(report), codesOf(report)]).toEqual(['unchanged', [], []]);
  });

  it('is followed into the packages that its own depends on', async () => {
    const outer = (version) =>
      configurationFiles(templated('XNet', nested('inner', 'XSubnet')), [
        configurationDependency(`example.org/acme/subnet:${version}`),
      ]);
    const { only } = await bump({
      [V1]: outer('v1.0.0'),
      [V2]: outer('v1.1.0'),
      'example.org/acme/subnet:v1.0.0': configurationFiles(templated('XSubnet', managed('a'), managed('b'))),
      'example.org/acme/subnet:v1.1.0': configurationFiles(templated('XSubnet', managed('a'))),
    });
    expect(actionsOf(only)).toContain('delete net/inner/b!');
  });

  it("runs the KCL in the image of each version's function, with its XRD's defaults", async () => {
    const report = await bump({
      [V1]: embedding('sha256:01'),
      [V2]: embedding('sha256:02'),
      [`${NET}_code@sha256:01`]: kclImage(kclDatabase('option("params").oxr.spec.size')),
      [`${NET}_code@sha256:02`]: kclImage(kclDatabase('sizes.LARGE')),
    });
    expect([valuesOf(report.only), reasonsOf(report)]).toEqual([['3 -> 9'], []]);
  });

  it('runs the templates in such an image', async () => {
    const templates = (key) => image('FUNCTION_GO_TEMPLATING_DEFAULT_SOURCE=/src', { 'src/a.gotmpl': managed(key) });
    const { only } = await bump({
      [V1]: embedding('sha256:01'),
      [V2]: embedding('sha256:02'),
      [`${NET}_code@sha256:01`]: templates('old'),
      [`${NET}_code@sha256:02`]: templates('new'),
    });
    expect(actionsOf(only)).toContain('delete net/old!');
  });

  it('fails at the dependency when a bump breaks it, or stops composing it', async () => {
    const { only } = await bump({ ...twoVersions, [V2]: net('{{ fail "needs a region" }}') });
    expect(only).toMatchObject({ status: 'failed', diagnostics: [{ file: 'crossplane.yaml' }] });
    expect(only.diagnostics[0].message).toMatch(/^In the package example.org\/acme\/net: .*needs a region/);
    const dropped = await bump({ ...twoVersions, [V2]: configurationFiles([]) });
    expect([dropped.only.status, codesOf(dropped.only)]).toEqual(['failed', ['no-composition']]);
  });

  it('shows the effect of another package that takes the place of its own', async () => {
    const sources = { ...twoVersions, 'example.org/other/net:v1.0.0': net(managed('network')) };
    const edits = { 'crossplane.yaml': dependingOn('example.org/other/net:v1.0.0') };
    expect(actionsOf((await checkEdit(repository(), edits, downloadsOf(sources))).only)).toContain('delete net/vpc!');
    for (const known of [twoVersions, {}])
      expect(reasonsOf(await checkEdit(repository(), edits, downloadsOf(known)))).toEqual(['unknown-effect']);
  });

  it('is reached by generated XRs when its package changes', async () => {
    const base = {
      ...repository(),
      'xrd.yaml': xrd({ spec: { properties: { isolated: { type: 'boolean' } } } }),
      'c.yaml': composing('{{ if $xr.spec.isolated }}', nested('net', 'XNet'), '{{ end }}'),
    };
    expect((await bump(twoVersions, base)).cases.flatMap(actionsOf)).toContain('delete net/vpc!');
    expect(reasonsOf(await bump({}, base))).toEqual(['unknown-effect']);
  });

  it('keeps the status that crosscheck.yaml mocks for it', async () => {
    const files = {
      ...repository(
        'v1.0.0',
        managed('db', { id: '{{ dig `resources` `net` `resource` `status` `id` `` .observed }}' }),
      ),
      'crosscheck.yaml': { mocks: [{ resource: 'net', status: { id: 'n-1' } }] },
    };
    const { only } = await checkFiles(files, undefined, downloadsOf(twoVersions));
    expect(actionsOf(only)).toContain('create net/vpc');
    expect(JSON.stringify(only.changes.find(({ resource }) => resource === 'db'))).toContain('n-1');
  });
});

describe.each([
  ['is offline', {}, 'missing-schemas'],
  [
    'has a function in Python',
    {
      [V1]: embedding('sha256:01'),
      [V2]: embedding('sha256:02'),
      [`${NET}_code@sha256:01`]: image('A=b'),
      [`${NET}_code@sha256:02`]: image('A=b'),
    },
    'package-not-rendered',
  ],
  [
    'has a function that cannot be had',
    { [V1]: embedding('sha256:01'), [V2]: embedding('sha256:02') },
    'package-not-rendered',
  ],
  [
    'imports a module that cannot be had',
    {
      [V1]: embedding('sha256:01'),
      [V2]: embedding('sha256:02'),
      ...Object.fromEntries(
        ['01', '02'].map((digest) => [
          `${NET}_code@sha256:${digest}`,
          { ...kclImage(''), 'src/kcl.mod': '[dependencies]\nk8s = "1.31"', 'src/main.k': 'import k8s\nitems = []' },
        ]),
      ),
    },
    'package-not-rendered',
  ],
])('a Configuration that %s', (_, sources, code) => {
  it("does not hold a change to the repository's own code", async () => {
    const report = await addDatabase(sources);
    expect([actionsOf(report.only), reasonsOf(report), codesOf(report)]).toEqual([['create db'], [], [code]]);
  });

  it('holds its own bump', async () => {
    expect(summariesOf(await bump(sources))).toEqual([
      expect.stringMatching(/v1.0.0 moves to v2.0.0.*XNet.example.org/),
    ]);
  });
});

describe('a bump that cannot be rendered', () => {
  const unrelated = { ...repository(), 'c.yaml': composing(managed('db')) };

  it.each([V1, V2])('is held if only %s is at hand', async (known) => {
    const report = await bump({ [known]: twoVersions[known] });
    expect([actionsOf(report.only), reasonsOf(report)]).toEqual([[], ['unknown-effect']]);
  });

  it('passes if nothing could be its XR', async () => {
    expect(reasonsOf(await bump({}, unrelated))).toEqual([]);
    expect(reasonsOf(await bump({ [V1]: configurationFiles(templated('XOther')) }))).toEqual([]);
  });

  it('is held if it cannot be had, and the repository has an XR of its kind', async () =>
    expect(reasonsOf(await bump({}, { ...unrelated, 'net.yaml': xr({}, {}, 'XNet') }))).toEqual(['unknown-effect']));

  const installing = (reference) => ({
    apiVersion: 'pkg.crossplane.io/v1',
    kind: 'Configuration',
    metadata: { name: 'installed' },
    spec: { package: reference },
  });

  it("passes if it is the repository's own release", async () => {
    const base = { ...repository(), 'install.yaml': installing('example.org/acme/shop:v1.0.0') };
    expect(reasonsOf(await checkEdit(base, { 'install.yaml': installing('example.org/acme/shop:v2.0.0') }))).toEqual(
      [],
    );
  });

  it('includes the removal of the manifest that installs it', async () => {
    const base = { ...repository(), 'crossplane.yaml': installing(V1) };
    const report = await checkEdit(base, { 'crossplane.yaml': undefined }, downloadsOf(twoVersions));
    expect(summariesOf(report)).toEqual([expect.stringContaining('is removed')]);
  });
});

describe('the version of a Configuration', () => {
  const sources = { ...twoVersions, [`${NET}:>=v1.0.0`]: { ...twoVersions[V2], version: 'v2.0.0' } };
  const checkWith = (files) => checkFiles({ ...repository('>=v1.0.0'), ...files }, undefined, downloadsOf(sources));
  const lock = (version) => ({
    apiVersion: 'pkg.crossplane.io/v1beta1',
    kind: 'Lock',
    packages: [{ source: NET, version }],
  });

  it.each([{}, { 'lock.yaml': lock('v0.9.0') }])('is the newest, and says so, if no lock fits', async (files) => {
    const report = await checkWith(files);
    expect(actionsOf(report.only)).toContain('create net/network');
    expect(report.diagnostics).toMatchObject([{ code: 'assumed-version', message: expect.stringContaining('v2.0.0') }]);
  });

  it.each([
    { 'lock.yaml': lock('v1.0.0') },
    {
      'crossplane-project.yaml': { apiVersion: 'dev.crossplane.io/v1alpha1', kind: 'Project', spec: {} },
      'schemas/.lock.json': JSON.stringify({ packages: { [`xpkg://${V1}`]: 'sha256:01' } }),
    },
  ])('is the one that is locked', async (files) => {
    const report = await checkWith(files);
    expect([actionsOf(report.only), codesOf(report)]).toEqual([['create net', 'create net/vpc'], []]);
  });

  const move = (from, to) => {
    const downloads = downloadsOf({ ...sources, [`${NET}:>=v2.0.0`]: sources[`${NET}:>=v1.0.0`] });
    return checkEdit(repository(from), { 'crossplane.yaml': dependingOn(`${NET}:${to}`) }, downloads);
  };

  it.each(['>=v2.0.0', 'v2.0.0'])("is the oldest of the base's range if %s leaves that behind", async (version) => {
    const report = await move('>=v1.0.0', version);
    expect(actionsOf(report.only)).toContain('delete net/vpc!');
    expect(report.diagnostics.map(({ message }) => message).join()).toContain('with v1.0.0, the oldest');
  });

  it('stays where a range only widens', async () =>
    expect((await move('>=v2.0.0', '>=v1.0.0')).verdict).toBe('passed'));
});

describe('an ImageConfig', () => {
  const rewriting = (name, from, to) => ({
    apiVersion: 'pkg.crossplane.io/v1beta1',
    kind: 'ImageConfig',
    metadata: { name },
    spec: { matchImages: [{ prefix: from }], rewriteImage: { prefix: to } },
  });

  it('rewrites packages and their functions by its longest prefix', async () => {
    const configs = [
      rewriting('all', 'example.org', 'wrong.test'),
      rewriting('acme', 'example.org/acme', 'mirror.test'),
    ];
    const downloads = downloadsOf({
      'mirror.test/net:v1.0.0': embedding('sha256:01'),
      'mirror.test/net_code@sha256:01': kclImage(kclDatabase(1)),
    });
    const { only } = await checkFiles({ ...repository(), 'images.yaml': configs }, undefined, downloads);
    expect(actionsOf(only)).toContain('create net/db');
    expect(downloads.asked).toEqual(['mirror.test/net:v1.0.0', 'mirror.test/net_code@sha256:01']);
  });
});

describe("an XR of a Configuration's kind that is written in the repository", () => {
  const sized = managed('vpc', { size: '{{ $xr.spec.size }}' });
  const sources = { [V1]: net(sized), [V2]: net(managed('network')) };
  const application = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name: 'app' }, spec: {} };
  const files = {
    'crossplane.yaml': dependingOn(V1),
    'xr.yaml': xr(),
    'c.yaml': composing(managed('db')),
    'net.yaml': xr({}, { name: 'shared' }, 'XNet'),
    'app.yaml': application,
  };
  const resized = (size) => ({ 'net.yaml': xr({ size }, { name: 'shared' }, 'XNet') });
  const netOf = ({ cases }) => cases.find(({ id }) => id === 'XNet/shared');

  it("is a case with the XRD's defaults, which no other object is", async () => {
    const report = await checkEdit(files, resized(5), downloadsOf(sources));
    expect(report.cases.map(({ file }) => file).sort()).toEqual(['net.yaml', 'xr.yaml']);
    expect([report.verdict, valuesOf(netOf(report))]).toEqual(['passed', ['3 -> 5']]);
  });

  it.each([
    ['made invalid', resized('large'), 'failed'],
    ['removed', { 'net.yaml': undefined }, 'needs-approval'],
    ['moved', { 'net.yaml': undefined, 'nets/shared.yaml': files['net.yaml'] }, 'passed'],
  ])('is judged when %s', async (_, edits, verdict) =>
    expect((await checkEdit(files, edits, downloadsOf(sources))).verdict).toBe(verdict),
  );

  it('shows what a bump does to it, and passes one that does nothing', async () => {
    expect(actionsOf(netOf(await bump(sources, files)))).toContain('delete vpc!');
    expect((await bump({ [V1]: net(sized), [V2]: net(sized) }, files)).verdict).toBe('passed');
  });

  it('may be a claim, and the only case', async () => {
    const [plain, composed] = templated('XNet', sized);
    const claimed = {
      ...plain,
      apiVersion: 'apiextensions.crossplane.io/v1',
      spec: { ...plain.spec, scope: undefined, claimNames: { kind: 'Net', plural: 'nets' } },
    };
    const claim = (size) => ({ 'net.yaml': xr({ size }, { name: 'shared', namespace: 'a' }, 'Net') });
    const { only } = await checkEdit(
      { 'crossplane.yaml': dependingOn(V1), ...claim(1) },
      claim(2),
      downloadsOf({ [V1]: configurationFiles([claimed, composed]) }),
    );
    expect([only.id, valuesOf(only)]).toEqual(['Net/a/shared', ['1 -> 2']]);
  });

  it('is named as not checked if the package cannot be had, and is held only if it changes', async () => {
    const { verdict, diagnostics } = await checkFiles(files);
    const notes = diagnostics.filter(({ code }) => code === 'package-not-rendered');
    expect([verdict, notes.map(({ file }) => file)]).toEqual(['passed', ['net.yaml']]);
    const edited = await checkEdit(files, resized(5));
    expect([edited.verdict, netOf(edited).status]).toEqual(['needs-approval', 'unchecked']);
    expect((await checkEdit(files, { 'net.yaml': undefined })).verdict).toBe('needs-approval');
    expect((await checkEdit(files, { 'app.yaml': { ...application, spec: { a: 1 } } })).verdict).toBe('passed');
  });
});

it('holds a bump whose XRD refuses what only a generated XR composes', async () => {
  const limited = (maximum) =>
    configurationFiles([
      xrd({ kind: 'XNet', spec: { properties: { size: { type: 'integer', maximum } } } }),
      templated('XNet', managed('vpc'))[1],
    ]);
  const base = {
    ...repository(),
    'xrd.yaml': xrd({ spec: { properties: { large: { type: 'boolean' } } } }),
    'c.yaml': composing(`{{ if $xr.spec.large }}\n${nested('net', 'XNet', { size: 9 })}\n{{ end }}`),
  };
  const report = await bump({ [V1]: limited(9), [V2]: limited(5) }, base);
  expect([report.verdict, report.cases.find(({ generated }) => generated)?.xr.spec]).toEqual([
    'needs-approval',
    { large: true },
  ]);
});
