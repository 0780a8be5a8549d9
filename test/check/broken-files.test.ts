import { describe, expect, it } from 'vitest';
import { allFindings } from '../../src/reports/check-sections.ts';
import { checkText } from '../../src/reports/check-text.ts';
import { painter } from '../../src/reports/terminal.ts';
import { checkEdit, checkFiles, checkTemplates, composing, reasonsOf } from '../support/check.ts';
import { bundleOf, managed, xr, xrd } from '../support/manifests.ts';

const declared = (name) => ({
  apiVersion: 'pkg.crossplane.io/v1',
  kind: 'Function',
  metadata: { name },
  spec: { package: `xpkg.crossplane.io/crossplane-contrib/${name}:v0.5.0` },
});
const sound = Object.fromEntries(
  bundleOf({
    // Its name is a word of the parser's message too.
    'xr.yaml': xr({}, { name: 'line' }),
    'xrd.yaml': xrd({ spec: { properties: { size: { type: 'integer', default: 10 } } } }),
    'composition.yaml': composing(managed('db', { size: '{{ $xr.spec.size }}' })),
    'functions.yaml': ['function-go-templating', 'function-auto-ready'].map(declared),
  }),
);
const broken = (file) => ({ [file]: `${sound[file]}\nextra:\n    a: 1\n  b: 2\n` });

describe('a file that no longer parses', () => {
  it.each(Object.keys(sound))('is one error, and nothing is made of the lack of %s', async (file) => {
    const report = await checkEdit(sound, broken(file));
    expect(report).toMatchObject({ verdict: 'failed', groups: [], cases: [{ status: 'failed', changes: [] }] });
    expect(allFindings(report)).toMatchObject([{ diagnostic: { code: 'invalid-yaml', file }, cases: ['XApp/line'] }]);
  });

  it('is not said to remove a Composition that no XR uses', async () => {
    const unused = sound['composition.yaml'].replaceAll('XApp', 'XOther').replace(/name: \S+/, 'name: other');
    const report = await checkEdit({ ...sound, 'other.yaml': unused }, { 'other.yaml': `${unused}\n  - %` });
    expect(report).toMatchObject({ verdict: 'failed', groups: [], only: { status: 'unchanged' } });
  });
});

describe('an XR whose past is unknown', () => {
  it.each(['xr.yaml', 'xrd.yaml', 'composition.yaml'])('is held when %s is mended, as it may exist', async (file) => {
    const report = await checkFiles(sound, { ...sound, ...broken(file) }, { isSearched: false });
    expect(reasonsOf(report)).toEqual(['unknown-effect']);
    expect(report.only).toMatchObject({ changes: [{ resource: 'db', mayExist: true }], composite: [] });
  });

  it('is not said to gain what it composes', async () => {
    const report = await checkTemplates('{{ fail "broken" }}', managed('db'));
    expect(report.summary).toBe('1 XR composes Database "db"; some effects are unknown.');
    expect(checkText(report, { paint: painter(false) })).toContain('Database "db" is composed, and may exist already');
  });

  it('does not hold a new XR beside a file that is broken', async () => {
    const base = { ...sound, 'values.yaml': 'a: [' };
    const report = await checkEdit(base, { 'new.yaml': xr({}, { name: 'new' }), 'values.yaml': 'a: []' });
    expect([report.verdict, report.summary]).toEqual(['passed', 'Of 2 XRs, 1 is unchanged and 1 is new.']);
  });
});

it('takes no Function for changed when only the steps that call it are', async () => {
  const unused = sound['composition.yaml'].replaceAll('XApp', 'XOther').replace(/name: \S+/, 'name: other');
  const calling = (name) => ({ 'other.yaml': unused.replace('function-auto-ready', name) });
  const functions = { 'more.yaml': ['function-old', 'function-new'].map(declared) };
  const report = await checkEdit({ ...sound, ...functions, ...calling('function-old') }, calling('function-new'));
  expect(report.groups.map(({ summary }) => summary)).toEqual([expect.stringContaining('Composition/other')]);
});
