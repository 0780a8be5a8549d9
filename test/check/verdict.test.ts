import { describe, expect, it } from 'vitest';
import { withApprovals } from '../../src/check/verdict/verdict.ts';
import {
  actionsOf,
  checkEdit,
  checkFiles,
  checkTemplates,
  codesOf,
  composing,
  databaseCrd,
  reasonsOf,
} from '../support/check.ts';
import { composition, emit, functionManifest, managed, templateStep, xr, xrd } from '../support/manifests.ts';

const db = managed('db');
const basics = { 'xr.yaml': xr(), 'c.yaml': composing(db) };
const unknown = (more = {}) => composition([{ step: 's', functionRef: { name: 'function-python' }, ...more }]);
const environmentStep = (policy) => ({
  step: 'env',
  functionRef: { name: 'function-environment-configs' },
  input: {
    apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1',
    kind: 'Input',
    spec: { policy, environmentConfigs: [{ ref: { name: 'prod' } }] },
  },
});
const environment = {
  apiVersion: 'apiextensions.crossplane.io/v1beta1',
  kind: 'EnvironmentConfig',
  metadata: { name: 'prod' },
  data: {},
};
const needing = composition([environmentStep(), templateStep(db)]);
const outcomeOf = (report) => [report.verdict, report.only.status, ...reasonsOf(report)];

describe('a case is unchecked', () => {
  const credentials = [{ name: 'cloud', source: 'Secret', secretRef: { namespace: 'n', name: 'key' } }];

  it.each([
    ['with no one to run a step', unknown(), 'unknown-function', /crosscheck.yaml/],
    ['without a required resource', needing, 'missing-input', /kind: EnvironmentConfig\n {2}metadata:\n {4}name: prod/],
    ['without a credential', composition([{ ...templateStep(db), credentials }]), 'missing-input', /kind: Secret/],
  ])('%s, and says what to supply', async (_, edited, code, fix) => {
    const report = await checkEdit({ ...basics, 'c.yaml': composition([templateStep(db)]) }, { 'c.yaml': edited });
    expect(outcomeOf(report)).toEqual(['needs-approval', 'unchecked', 'unknown-effect']);
    expect(report.only.changes).toEqual([]);
    expect(report.only.diagnostics[0]).toMatchObject({ code, fix: expect.stringMatching(fix) });
  });

  it('but not when the resource is optional, declared absent, or removed by the change', async () => {
    const optional = composition([environmentStep({ resolution: 'Optional' }), templateStep(db)]);
    expect((await checkFiles({ ...basics, 'c.yaml': optional })).only.status).toBe('added');
    expect(
      (
        await checkFiles({
          ...basics,
          'c.yaml': needing,
          'crosscheck.yaml': { absent: [{ kind: 'EnvironmentConfig' }] },
        })
      ).only.status,
    ).toBe('failed');
    expect(
      outcomeOf(await checkEdit({ ...basics, 'c.yaml': needing, 'env.yaml': environment }, { 'env.yaml': undefined })),
    ).toEqual(['failed', 'failed']);
  });

  it('when one built-in would stand in for two versions, unless each has an endpoint', async () => {
    const pinned = (version) => ({
      'f.yaml': functionManifest('function-auto-ready', `example.org/function-auto-ready:${version}`),
    });
    const report = await checkEdit({ ...basics, ...pinned('v1') }, pinned('v2'));
    expect([...outcomeOf(report), codesOf(report.only)]).toEqual([
      'needs-approval',
      'unchecked',
      'unknown-effect',
      ['function-version-changed'],
    ]);

    const mappings = ['v1', 'v2'].map((version) => ({ package: 'function-auto-ready', version, endpoint: version }));
    const compared = await checkEdit({ ...basics, ...pinned('v1') }, pinned('v2'), {
      settings: { mappings },
      remote: ({ desired }, endpoint) => (endpoint === 'v1' ? { desired } : {}),
    });
    expect(actionsOf(compared.only)).toEqual(['delete db!']);
  });
});

describe('the verdict', () => {
  const broken = { ...basics, 'c.yaml': composing('{{ fail "old" }}') };
  const opaque = { ...basics, 'c.yaml': unknown() };
  const unused = (key) => composition([templateStep(managed(key))], { kind: 'XUnused' });

  it.each([
    ['nothing changes', basics, {}, ['passed', 'unchanged']],
    ['an XR is added', basics, { 'new.yaml': xr({}, { name: 'new' }) }, ['passed', 'added']],
    [
      'an XR is removed',
      { ...basics, 'old.yaml': xr({}, { name: 'old' }) },
      { 'old.yaml': undefined },
      ['needs-approval', 'removed', 'removed'],
    ],
    ['a case newly fails', basics, broken, ['failed', 'failed']],
    ['its Composition is removed', basics, { 'c.yaml': undefined }, ['failed', 'failed']],
    ['its file no longer parses', basics, { 'xr.yaml': 'kind: [' }, ['failed', 'failed']],
    [
      'another manifest no longer parses',
      { ...basics, 'env.yaml': environment },
      { 'env.yaml': 'a: [' },
      ['failed', 'unchanged'],
    ],
    ['a new Composition does not parse', basics, { 'new.yaml': 'kind: Composition\nspec: [' }, ['failed', 'unchanged']],
    ['a file that is no manifest does not parse', basics, { 'notes.yaml': 'a: [' }, ['passed', 'unchanged']],
    ['an old failure is left alone', broken, { 'env.yaml': environment }, ['passed', 'failed']],
    [
      'an old failure has new inputs',
      broken,
      { 'xr.yaml': xr({ size: 1 }) },
      ['needs-approval', 'failed', 'unknown-effect'],
    ],
    ['an old failure is mended', broken, basics, ['needs-approval', 'changed', 'unknown-effect']],
    ['an unchecked case is left alone', opaque, { 'env.yaml': environment }, ['passed', 'unchecked']],
    [
      'an unchecked case has new inputs',
      opaque,
      { 'c.yaml': unknown({ input: { apiVersion: 'example.org/v1', kind: 'Input', a: 1 } }) },
      ['needs-approval', 'unchecked', 'unknown-effect'],
    ],
    [
      'a Composition that no example uses loses a resource',
      { ...basics, 'u.yaml': unused('a') },
      { 'u.yaml': unused('b') },
      ['needs-approval', 'unchanged', 'generated'],
    ],
    [
      'a Composition that no case reads moves',
      { ...basics, 'u.yaml': unused('a') },
      { 'u.yaml': undefined, 'v.yaml': unused('a') },
      ['passed', 'unchanged'],
    ],
    [
      'an XRD that no case reads changes',
      basics,
      { 'x.yaml': xrd({ kind: 'XUnused' }) },
      ['needs-approval', 'unchanged', 'unread'],
    ],
    [
      'a function source that no case reads changes',
      { ...basics, 'f/main.k': 'a = 1' },
      { 'f/main.k': 'a = 2' },
      ['needs-approval', 'unchanged', 'unread'],
    ],
  ])('when %s', async (_, base, edits, outcome) => {
    expect(outcomeOf(await checkEdit(base, edits))).toEqual(outcome);
  });

  it('counts every failure as new without a base', async () => {
    expect(outcomeOf(await checkFiles(broken))).toEqual(['failed', 'failed']);
  });

  it('does not count an old error against a change', async () => {
    const invalid = managed('bad', { size: 'big' });
    const report = await checkTemplates([db, invalid], [managed('db', { size: 2 }), invalid], {
      'crd.yaml': databaseCrd({ size: { type: 'integer' } }),
    });
    expect(outcomeOf(report)).toEqual(['passed', 'changed']);
    expect(report.only.diagnostics).toMatchObject([{ code: 'invalid-resource', preexisting: true }]);
  });

  it('counts a template file as an input', async () => {
    const step = { ...templateStep(), input: { source: 'FileSystem', fileSystem: { dirPath: '/templates' } } };
    const report = await checkEdit(
      { ...basics, 'c.yaml': composition([step]), 'templates/a.yaml': db },
      { 'templates/b.yaml': managed('more') },
    );
    expect([report.verdict, actionsOf(report.only)]).toEqual(['passed', ['create more']]);
  });
});

describe('the rules in crosscheck.yaml', () => {
  const withRules = (rules) => ({ 'crosscheck.yaml': rules });
  const [small, large] = [managed('db', { size: 1, region: 'a' }), managed('db', { size: 2, region: 'b' })];

  it.each([
    [{ policy: { destructive: 'pass' } }, db, '', ['passed', 'changed']],
    [{ policy: { destructive: 'fail' } }, db, '', ['failed', 'changed', 'destructive']],
    [{ policy: { warnings: 'needs-approval' } }, small, large, ['needs-approval', 'changed', 'warning']],
    [
      { policy: { warnings: 'fail' }, silence: [{ code: 'may-move-resource', path: '*.yaml' }] },
      small,
      large,
      ['passed', 'changed'],
    ],
    [
      { policy: { protect: [{ kind: 'Database', field: 'spec.*.size' }] } },
      small,
      large,
      ['needs-approval', 'changed', 'protected'],
    ],
    [{ ignore: [{ field: 'spec.forProvider' }] }, small, large, ['passed', 'unchanged']],
  ])('%j apply', async (rules, before, after, outcome) => {
    expect(outcomeOf(await checkTemplates(before, after, withRules(rules)))).toEqual(outcome);
  });

  it('name a mistyped code under silence, which holds no change if the base has it too', async () => {
    const rules = 'policy: { warnings: fail }\nsilence:\n  - code: no-value\n  - code: never-redy\n';
    const { verdict, diagnostics } = await checkTemplates(small, small, withRules(rules));
    expect(verdict).toBe('passed');
    expect(diagnostics).toMatchObject([
      { code: 'unknown-silenced-code', line: 4, fix: 'Did you mean "never-ready"?', preexisting: true },
    ]);
  });

  it('come from the base, so that a change cannot excuse itself', async () => {
    const report = await checkEdit(basics, {
      ...withRules({ policy: { destructive: 'pass' } }),
      'c.yaml': composing(''),
    });
    expect(outcomeOf(report)).toEqual(['needs-approval', 'changed', 'destructive', 'rules']);
  });

  it.each([
    [{}, { mocks: [{ status: { a: 1 } }] }, ['rules']],
    [{}, { ignore: [{ field: 'spec' }] }, ['rules']],
    [{ tests: [{ name: 't', assert: ['true'] }] }, {}, ['rules']],
    [{ tests: [{ name: 't', assert: ['true'] }] }, { tests: [{ name: 'renamed', assert: ['true', '1 == 1'] }] }, []],
  ])('need approval to go from %j to %j', async (before, after, reasons) => {
    expect(reasonsOf(await checkEdit({ ...basics, ...withRules(before) }, withRules(after)))).toEqual(reasons);
  });
});

describe('tests', () => {
  const testing = (test, files = basics, options = {}) =>
    checkFiles({ ...files, 'crosscheck.yaml': { tests: [{ name: 't', ...test }] } }, undefined, options);

  it.each([
    [
      'resources.db.kind == "Database" && xr.status.conditions.exists(c, c.type == "Ready" && c.status == "True")',
      'passed',
    ],
    ['size(resources) == 2', 'failed'],
    ['resources.absent.kind == "X"', 'failed'],
  ])('assert %s', async (expression, verdict) => {
    const report = await testing({ assert: [expression] });
    expect(report.verdict).toBe(verdict);
    expect(report.only.diagnostics).toMatchObject(
      verdict === 'failed' ? [{ code: 'assertion-failed', file: 'crosscheck.yaml', line: 4 }] : [],
    );
  });

  it('fail when they name no case', async () => {
    expect(await testing({ cases: 'XApp/gone', assert: ['true'] })).toMatchObject({
      verdict: 'failed',
      diagnostics: [{ code: 'assertion-failed' }],
    });
  });

  it('compare with expected output, which update writes with secrets masked', async () => {
    const files = {
      ...basics,
      'c.yaml': composing(
        managed('db', { size: 1 }),
        emit('s', { apiVersion: 'v1', kind: 'Secret', stringData: { pin: '4711' } }),
      ),
    };
    const test = { expected: 'shop.expected.yaml' };
    expect((await testing(test, files)).verdict).toBe('failed');
    const [[file, text]] = (await testing(test, files, { update: true })).outcomes[0].updates;
    expect(text).not.toContain('4711');
    expect((await testing(test, { ...files, [file]: text })).verdict).toBe('passed');
    const { only } = await testing(test, { ...files, [file]: text.replace('size: 1', 'size: 2') });
    expect(only.diagnostics[0].message).toContain('resources.db.spec.forProvider.size is 1, not 2');
  });
});

describe('groups', () => {
  const fleet = (names) =>
    Object.fromEntries(names.map((name) => [`xrs/${name}.yaml`, xr({ drop: name === 'c' }, { name })]));
  const change = (names, tag = '{{ $xr.metadata.name }}-owner', more = '') =>
    checkEdit(
      { ...fleet(names), 'c.yaml': composing(db, managed('cache')) },
      {
        'c.yaml': composing(
          more,
          managed('db', { tags: { owner: tag } }),
          `{{ if not $xr.spec.drop }}\n${managed('cache')}\n{{ end }}`,
        ),
      },
    );

  it("hold identical changes, but for the XR's own name, destructive first", async () => {
    const { groups, summary } = await change(['a', 'b', 'c']);
    expect(groups.map(({ cases, summary: sentence }) => [cases.length, sentence])).toEqual([
      [1, '1 XR loses Database "cache".'],
      [3, '3 XRs gain spec.forProvider.tags.owner on Database "db".'],
    ]);
    expect(summary).toBe('Of 3 XRs, 2 gain spec.forProvider.tags.owner on Database "db" and 1 loses Database "cache".');
  });

  it('keep their fingerprint until the change or its XRs differ', async () => {
    const fingerprintsOf = async (...inputs) => (await change(...inputs)).groups.map(({ fingerprint }) => fingerprint);
    const [loss, tag] = await fingerprintsOf(['a', 'c'], 'x');
    expect(await fingerprintsOf(['a', 'c'], 'x', '# unrelated')).toEqual([loss, tag]);
    for (const other of [await fingerprintsOf(['a', 'b', 'c'], 'x'), await fingerprintsOf(['a', 'c'], 'y')]) {
      expect([other[0] === loss, other[1] === tag]).toEqual([true, false]);
    }
  });

  it('whose effect is unknown have a fingerprint over the inputs', async () => {
    const fingerprintOf = async (a) =>
      (await checkEdit({ ...basics, 'c.yaml': unknown() }, { 'c.yaml': unknown({ input: { a } }) })).groups[0]
        .fingerprint;
    expect(await fingerprintOf(1)).toBe(await fingerprintOf(1));
    expect(await fingerprintOf(1)).not.toBe(await fingerprintOf(2));
  });

  it('can be approved', async () => {
    const report = await change(['a', 'c']);
    expect(withApprovals(report, new Set([report.groups[1].fingerprint])).verdict).toBe('needs-approval');
    expect(withApprovals(report, new Set([report.groups[0].fingerprint])).verdict).toBe('passed');
  });
});

describe('secrets', () => {
  const holding = (password) => [
    emit('secret', {
      apiVersion: 'v1',
      kind: 'Secret',
      stringData: { pin: password.slice(-4), password: '{{ $xr.spec.password }}' },
    }),
    managed('db', { url: 'postgres://admin:{{ $xr.spec.password }}@db', encoded: '{{ b64enc $xr.spec.password }}' }),
  ];
  const rotate = (next) =>
    checkEdit(
      { 'xr.yaml': xr({ password: 'first-secret-Qzx1' }), 'c.yaml': composing(...holding('Qzx1')) },
      { 'xr.yaml': xr({ password: next }), 'c.yaml': composing(...holding(next)) },
    );

  it('show as changed, and nowhere else, not even in a fingerprint', async () => {
    const report = await rotate('other-secret-Wvy2');
    expect(actionsOf(report.only)).toEqual(['update db', 'update secret']);
    expect(JSON.stringify(report)).not.toMatch(
      new RegExp(`-secret-|Qzx1|Wvy2|${btoa('first-secret')}|${btoa('other-secret')}`),
    );
    expect((await rotate('third-secret-Uts3')).groups).toEqual(report.groups);
  });
});
