import { describe, expect, it } from 'vitest';
import { withApprovals } from '../../src/check/verdict/verdict.ts';
import { checkJson } from '../../src/reports/check-json.ts';
import { checkJunit } from '../../src/reports/check-junit.ts';
import { checkMarkdown } from '../../src/reports/check-markdown.ts';
import { checkSarif } from '../../src/reports/check-sarif.ts';
import { allFindings } from '../../src/reports/check-sections.ts';
import { checkText } from '../../src/reports/check-text.ts';
import { painter } from '../../src/reports/terminal.ts';
import { patchStep } from '../diagnostics/support.ts';
import {
  actionsOf,
  checkEdit,
  checkFiles,
  checkTemplates,
  composing,
  databaseCrd,
  reasonsOf,
} from '../support/check.ts';
import { autoReady, composition, emit, managed, templateStep, xr, xrd } from '../support/manifests.ts';

const textOf = (report) => checkText(report, { paint: painter(false) });
const timesIn = (text, part) => text.split(part).length - 1;
const NAMES = Array.from({ length: 12 }, (_, index) => `team-${'abcdefghijkl'[index]}`);
const fleet = Object.fromEntries(NAMES.map((name) => [`${name}.yaml`, xr({ tier: `tier-${name.at(-1)}` }, { name })]));
const db = managed('db');

describe('one mistake', () => {
  const crd = { 'crd.yaml': databaseCrd({ size: { type: 'integer' } }) };
  const tiers = (more) => ({ 'xrd.yaml': xrd({ spec: { properties: { tier: { type: 'string', ...more } } } }) });
  const inLoop = `{{- range until 3 }}\n${managed('{{ $xr.metadata.name }}-{{ . }}', { size: '{{ $xr.spec.tier }}' })}\n{{- end }}`;
  const tested = { 'crosscheck.yaml': { tests: [{ name: 'gold', assert: ['xr.spec.tier == "gold"'] }] } };

  it.each([
    ['in a loop that a CRD refuses', { 'composition.yaml': composing(inLoop), ...crd }],
    ['that quotes a value of each XR', { 'composition.yaml': composing('{{ fail $xr.spec.tier }}') }],
    [
      'in an XRD, which each XR meets in its own file',
      { 'composition.yaml': composing(db), ...tiers({ enum: ['a'] }) },
    ],
    ['that breaks a test', { 'composition.yaml': composing(db), ...tested }],
  ])('%s is one item in every format', async (_, files) => {
    const report = await checkFiles({ ...fleet, ...files });
    expect(textOf(report)).toContain('Failures (1 error, 12 XRs)');
    expect(checkMarkdown(report)).toContain('Failures (1 error, 12 XRs)');
    expect(JSON.parse(checkSarif(report, { version: '1' })).runs[0].results).toHaveLength(1);
    expect(JSON.parse(checkJson(report)).findings).toMatchObject([{ cases: { length: 12 } }]);
    // The other failure is the verdict's.
    expect(timesIn(checkJunit(report), '<failure')).toBe(2);
  });

  it('is one item though some XRs are named like its words', async () => {
    const xrs = ['shop', 'tier', 'spec', 'value', 'the', 'is'].map((name) => xr({ tier: 'b' }, { name }));
    for (const files of [
      { 'composition.yaml': composing(db), ...tiers({ enum: ['a'] }) },
      { 'composition.yaml': composing('{{ fail (printf "the tier is wrong for %s." $xr.metadata.name) }}') },
    ]) {
      const report = await checkFiles({ 'xrs.yaml': xrs, ...files });
      expect(allFindings(report)).toMatchObject([{ cases: { length: 6 }, variants: [] }]);
    }
  });

  it('still shows how it reads for others, and leaves two mistakes apart', async () => {
    const report = await checkFiles({ ...fleet, 'composition.yaml': composing('{{ fail $xr.spec.tier }}') });
    expect(textOf(report)).toContain('likewise: The template refuses this XR: tier-b');
    const two = composing(managed('a', { size: 'x' }), managed('b', { size: 'y' }));
    expect(allFindings(await checkFiles({ ...fleet, ...crd, 'composition.yaml': two }))).toHaveLength(2);
  });
});

describe('a Usage', () => {
  const end = (name) => ({ apiVersion: 'db.example.org/v1', kind: 'Database', resourceRef: { name } });
  const usage = (spec) => emit('usage', { apiVersion: 'protection.crossplane.io/v1beta1', kind: 'ClusterUsage', spec });
  const [ordering, protecting] = [usage({ of: end('a'), by: end('b') }), usage({ of: end('a'), reason: 'Production' })];

  it('that only orders deletion goes without approval', async () => {
    const report = await checkTemplates([db, ordering], db);
    expect([report.verdict, report.summary]).toEqual(['passed', '1 XR changes the order of deletion.']);
    expect(textOf(report)).toContain('ClusterUsage "usage" is deleted');
  });

  it.each([
    ['is removed', []],
    ['comes to only order deletion', [ordering]],
    ['is pointed elsewhere', [usage({ of: end('b'), reason: 'Production' })]],
  ])('that protects is held if it %s', async (_, after) => {
    const report = await checkTemplates([db, protecting], [db, ...after]);
    expect(report.verdict).toBe('needs-approval');
    expect(textOf(report)).toContain('can then be deleted');
  });

  it.each([{}, { name: 'keep' }])('that only gets another key goes on protecting (metadata: %j)', async (metadata) => {
    const keyed = (key, name) =>
      emit(key, {
        apiVersion: 'protection.crossplane.io/v1beta1',
        kind: 'ClusterUsage',
        metadata,
        spec: { of: end(name), reason: 'Live' },
      });
    const report = await checkTemplates([db, keyed('old', 'a')], [db, keyed('new', 'a')]);
    expect([report.verdict, report.summary]).toEqual(['passed', '1 XR keeps the same protection under a new Usage.']);
    expect(textOf(report)).toContain('"new" takes its place');
    expect(reasonsOf(await checkTemplates([db, keyed('old', 'a')], [db, keyed('new', 'b')]))).toContain('destructive');
  });

  it('may get another reason', async () => {
    const report = await checkTemplates([db, protecting], [db, usage({ of: end('a'), reason: 'Live' })]);
    expect(report.verdict).toBe('passed');
  });

  it('goes with the renamed key that it is for, as one item', async () => {
    const users = ['a', 'b', 'c', 'd', 'e'].map((name) => `app-${name}`);
    const sequenced = (key) =>
      composition([
        templateStep(
          managed(key, { region: 'eu', engine: 'postgres' }),
          ...users.map((user) => managed(user, {}, { kind: 'User' })),
        ),
        autoReady,
        {
          step: 'order',
          functionRef: { name: 'function-sequencer' },
          input: {
            apiVersion: 'sequencer.fn.crossplane.io/v1beta1',
            kind: 'Input',
            enableDeletionSequencing: true,
            rules: [{ sequence: ['db.*', 'app-.*'] }],
          },
        },
      ]);
    const xrs = { 'xr.yaml': [xr(), xr({}, { name: 'other' })] };
    const report = await checkEdit(
      { ...xrs, 'composition.yaml': sequenced('db') },
      { 'composition.yaml': sequenced('dbs') },
    );
    expect(actionsOf(report.only).filter((action) => /^delete .*usage$/.test(action))).toHaveLength(5);
    expect(report.groups.map(({ summary }) => summary)).toEqual([
      '2 XRs lose Database "db", gain Database "dbs" and change the order of deletion.',
    ]);
  });
});

describe('an object that holds no data', () => {
  const role = managed('role', {}, { apiVersion: 'iam.aws.upbound.io/v1beta1', kind: 'Role' });

  it('is still held, says so, and comes after one that does', async () => {
    const unless = (name, piece) => `{{- if ne $xr.metadata.name "${name}" }}\n${piece}\n{{- end }}`;
    const xrs = { 'xr.yaml': ['a', 'b', 'c'].map((name) => xr({}, { name })) };
    const report = await checkTemplates([role, emit('keep'), db], [emit('keep'), unless('a', db)], xrs);
    const held = report.groups.filter(({ gate }) => gate === 'needs-approval');
    expect(held.map(({ summary }) => summary)).toEqual([
      '1 XR loses Database "db".',
      '3 XRs lose Role "role" (no data).',
    ]);
  });

  it("is not assumed of another group's kind of that name", async () => {
    const own = managed('role', {}, { apiVersion: 'iam.aws.example.org/v1', kind: 'Role' });
    expect((await checkTemplates([db, own], db)).only.changes[0].stake).toBeUndefined();
  });
});

describe('a report', () => {
  it('puts a warning on a changed line before the many others', async () => {
    const patching = (...fields) =>
      composition([
        patchStep([
          {
            name: 'db',
            base: { apiVersion: 'db.example.org/v1', kind: 'Database' },
            patches: fields.map((field) => ({ fromFieldPath: `spec.${field}`, toFieldPath: `spec.${field}` })),
          },
        ]),
        autoReady,
      ]);
    const fields = NAMES.map((name) => name.replace('-', ''));
    const defining = (names) =>
      xrd({ spec: { properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])) } });
    const base = { 'xr.yaml': xr(), 'xrd.yaml': defining(fields), 'composition.yaml': patching(...fields) };
    const report = await checkEdit(
      base,
      { 'xrd.yaml': defining([]), 'composition.yaml': patching(...fields, 'typo') },
      { isSearched: false },
    );
    expect(allFindings(report)).toHaveLength(13);
    expect(allFindings(report)[0].diagnostic).toMatchObject({
      touched: 'line',
      message: expect.stringContaining('spec.typo'),
    });
  });

  it('names one warning of every code, however many another has', async () => {
    const report = await checkFiles({ 'xr.yaml': xr(), 'composition.yaml': composing(db) });
    const warning = (code, file) => ({ code, severity: 'warning', message: `Look at ${file}.`, file, line: 1 });
    const many = NAMES.flatMap((name) => [warning('common', `${name}.a`), warning(name, `${name}.b`)]);
    const text = textOf({ ...report, diagnostics: [...many, warning('deletion-armed', 'last')] });
    expect(text).toMatch(/Warnings .*\n.*\[deletion-armed\]/);
    for (const name of NAMES) expect(text).toContain(`[${name}]`);
  });

  it('keeps the end of a long id', async () => {
    const names = ['a', 'b'].map((last) => `${'long-'.repeat(11)}${last}`);
    const xrs = names.map((name) => xr({}, { name, namespace: 'space'.repeat(12) }));
    const report = await checkTemplates([db, managed('more')], db, { 'xr.yaml': xrs });
    for (const text of [textOf(report), checkMarkdown(report)]) for (const name of names) expect(text).toContain(name);
  });

  it('says once which kinds are not covered, and have no CRD', async () => {
    const sized = (size) => [managed('a', { size }), managed('b', { size })];
    const report = await checkTemplates(sized(1), sized(2), fleet);
    for (const text of [
      textOf(report),
      checkMarkdown(report),
      checkJunit(report),
      checkSarif(report, { version: '1' }),
    ])
      expect([timesIn(text.toLowerCase(), 'not covered'), timesIn(text, 'No CRD')]).toEqual([1, 1]);
  });
});

const unknown = (input = {}) => ({
  'xr.yaml': xr(),
  'composition.yaml': composition([
    { step: 'own', functionRef: { name: 'function-own' }, input: { apiVersion: 'a.b/v1', kind: 'Input', ...input } },
  ]),
});
const withPolicy = (policy) => ({ 'crosscheck.yaml': { policy } });

describe('a check that passes with an unchecked XR says why', () => {
  it('if the change does not touch it', async () => {
    expect(textOf(await checkEdit(unknown(), {}))).toMatch(/^Passed: 1 XR is untouched by the change/);
  });

  it('if the policy allows it', async () => {
    const report = await checkEdit({ ...unknown(), ...withPolicy({ unchecked: 'pass' }) }, unknown({ a: 1 }));
    expect(textOf(report)).toMatch(/^Passed: The policy accepts that the check is incomplete/);
  });

  it('if it is approved', async () => {
    const report = await checkEdit(unknown(), unknown({ a: 1 }));
    const all = new Set(report.groups.map(({ fingerprint }) => fingerprint));
    const { summary } = withApprovals(withApprovals(report, all), all);
    expect(summary).toBe(`${report.summary} The unknown effects are approved.`);
  });
});

describe('a policy', () => {
  const cache = managed('cache', {}, { apiVersion: 'cache.example.org/v1', kind: 'Cache' });
  const all = [emit('keep'), db, cache];

  it.each([
    [{ kinds: { Cache: 'pass' } }, [cache], 'passed'],
    [{ kinds: { Cache: 'pass' } }, [db], 'needs-approval'],
    [{ kinds: { Cache: 'pass' } }, [db, cache], 'needs-approval'],
    [{ kinds: { 'Database.db.*': 'fail' }, destructive: 'pass' }, [db, cache], 'failed'],
    [{ kinds: { 'Database.other.*': 'fail' }, destructive: 'pass' }, [db], 'passed'],
    [{ kinds: { '*': 'pass', Database: 'fail' } }, [db], 'failed'],
  ])('%j judges a loss by its kind (%#)', async (policy, lost, verdict) => {
    const kept = all.filter((piece) => !lost.includes(piece));
    expect((await checkTemplates(all, kept, withPolicy(policy))).verdict).toBe(verdict);
  });

  it.each([
    [{ XApp: 'pass' }, 'passed'],
    [{ XApp: 'pass', Database: 'fail' }, 'failed'],
    [{ Database: 'pass' }, 'needs-approval'],
  ])('%j judges a removed XR', async (kinds, verdict) => {
    const base = { ...fleet, 'composition.yaml': composing(db), ...withPolicy({ kinds }) };
    expect((await checkEdit(base, { 'team-a.yaml': undefined })).verdict).toBe(verdict);
  });

  it.each([
    [{ codes: { 'no-value': 'fail' } }, 'failed'],
    [{ codes: { 'never-ready': 'fail' } }, 'passed'],
    [{ codes: { 'no-value': 'pass' }, warnings: 'fail' }, 'passed'],
  ])('%j judges a warning by its code', async (policy, verdict) => {
    const report = await checkTemplates(db, managed('db', { a: '{{ $xr.spec.absent }}' }), withPolicy(policy));
    expect(report.verdict).toBe(verdict);
  });

  it('tells apart two groups of one kind under one key', async () => {
    const of = (group) => managed('db', {}, { apiVersion: `${group}.example.org/v1` });
    const byName = `{{- if eq $xr.metadata.name "team-l" }}\n${of('db')}\n{{- else }}\n${of('toy')}\n{{- end }}`;
    const common = { ...fleet, ...withPolicy({ kinds: { 'Database.toy.*': 'pass' } }) };
    expect((await checkTemplates([all[0], byName], all[0], common)).verdict).toBe('needs-approval');
  });

  it('judges an unchecked case by its code', async () => {
    const base = { ...unknown(), ...withPolicy({ codes: { 'unknown-function': 'fail' } }) };
    expect((await checkEdit(base, unknown({ a: 1 }))).verdict).toBe('failed');
  });

  it('judges a warning about the files by its code', async () => {
    const base = {
      'xr.yaml': xr(),
      'composition.yaml': composing(db),
      ...withPolicy({ codes: { 'misspelt-kind': 'fail' } }),
    };
    const report = await checkEdit(base, { 'claim.yaml': xr({}, {}, 'AppClaim') });
    expect(report.groups).toContainEqual(expect.objectContaining({ reason: 'warning', gate: 'fail' }));
  });

  it("is the base's", async () => {
    const base = { 'xr.yaml': xr(), 'composition.yaml': composing(...all) };
    const report = await checkEdit(base, {
      'composition.yaml': composing(all[0], db),
      ...withPolicy({ kinds: { Cache: 'pass' } }),
    });
    expect(report.groups.find(({ reason }) => reason === 'destructive').gate).toBe('needs-approval');
  });

  it.each([
    { codes: { 'no-value': 'warn' } },
    { codes: { NoValue: 'fail' } },
    { codes: { 'no-vlaue': 'fail' } },
    { kinds: ['Cache'] },
  ])('%j is refused', async (policy) => {
    await expect(checkFiles({ ...unknown(), ...withPolicy(policy) })).rejects.toMatchObject({
      code: 'invalid-config',
    });
  });
});
