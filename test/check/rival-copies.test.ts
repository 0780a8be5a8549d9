import { describe, expect, it } from 'vitest';
import { actionsOf, checkEdit, checkFiles, codesOf, composing, reasonsOf } from '../support/check.ts';
import { autoReady, composition, emit, environmentStep, managed, templateStep, xr, xrd } from '../support/manifests.ts';
import { folderComposition } from '../support/sources.ts';

const whole = composing(managed('db'), managed('replica'));
const cut = composing(managed('db'));
const platform = { 'apis/composition.yaml': whole, 'teams/xr.yaml': xr() };
const caseOf = ({ cases }, name = 'shop') => cases.find(({ id }) => id.includes(name));

describe('rival copies of a Composition', () => {
  it.each([
    ['the old one is added beside the XR', {}, { 'apis/composition.yaml': cut, 'teams/old.yaml': whole }],
    ['one lay beside the XR already', { 'teams/old.yaml': whole }, { 'apis/composition.yaml': cut }],
    ['the edited one is added far away', {}, { 'zoo/deep/new.yaml': cut }],
    ['the edited one comes first in the same file', {}, { 'apis/composition.yaml': [cut, whole] }],
    ['the edited one comes last in the same file', {}, { 'apis/composition.yaml': [whole, cut] }],
    [
      'the edited one moves, and has an example of its own',
      { 'apis/example.yaml': xr({}, { name: 'sample' }) },
      { 'apis/composition.yaml': undefined, 'apis/new.yaml': cut, 'teams/old.yaml': whole },
    ],
    [
      'both were alike, and each has an XR',
      { 'apis/example.yaml': xr({}, { name: 'sample' }), 'teams/old.yaml': whole },
      { 'apis/composition.yaml': cut },
    ],
    [
      'a stale one is nearer, and the edited one has an example',
      {
        'apis/composition.yaml': undefined,
        'apis/db/c.yaml': whole,
        'apis/db/example.yaml': xr({}, { name: 'sample' }),
        'archive/c.yaml': composing(managed('db', { old: true }), managed('replica')),
      },
      { 'apis/db/c.yaml': cut },
    ],
  ])('show the deletion when %s', async (_, more, edits) => {
    const report = await checkEdit({ ...platform, ...more }, edits);
    expect(actionsOf(caseOf(report))).toEqual(['delete replica!']);
    expect(new Set(reasonsOf(report))).toEqual(new Set(['destructive']));
  });

  it('say which copy does it', async () => {
    const { only } = await checkEdit(platform, { 'apis/composition.yaml': cut, 'teams/old.yaml': whole });
    expect(only.changes[0].reason).toBe('This happens with the Composition/xapp in apis/composition.yaml.');
    expect(only.diagnostics).toMatchObject([{ code: 'rival-copy', file: 'apis/composition.yaml' }]);
  });

  it('fail the case if one of them does', async () => {
    const edits = { 'apis/composition.yaml': composing('{{ fail "no" }}'), 'teams/old.yaml': whole };
    expect((await checkEdit(platform, edits)).verdict).toBe('failed');
  });

  it('hold the case if one fails that it never used', async () => {
    const report = await checkEdit(platform, { 'zoo/deep/new.yaml': composing('{{ fail "no" }}') });
    expect([report.verdict, reasonsOf(report)]).toEqual(['needs-approval', ['existing-xr']]);
  });

  it('count for a nested XR too', async () => {
    const inner = (...pieces) => composition([templateStep(...pieces), autoReady], { kind: 'XInner' });
    const base = {
      'apis/composition.yaml': composing(emit('inner', { apiVersion: 'example.org/v1', kind: 'XInner' })),
      'apis/inner.yaml': inner(managed('db'), managed('replica')),
      'teams/xr.yaml': xr(),
    };
    const { only } = await checkEdit(base, {
      'apis/inner.yaml': inner(managed('db')),
      'teams/old.yaml': base['apis/inner.yaml'],
    });
    expect(actionsOf(only)).toEqual(['delete inner/replica!']);
  });

  const examples = {
    'one/composition.yaml': whole,
    'one/xr.yaml': xr(),
    'two/composition.yaml': composing(managed('bucket')),
    'two/xr.yaml': xr({}, { name: 'blog' }),
  };
  it.each([
    ['another example is edited', examples, { 'two/composition.yaml': composing(managed('bucket', { size: 2 })) }],
    ['another example is added', examples, { 'new/composition.yaml': cut, 'new/xr.yaml': xr({}, { name: 'wiki' }) }],
    [
      'another example is added, and the Composition lies in a folder of the first',
      { 'one/apis/composition.yaml': whole, 'one/xrs/xr.yaml': xr() },
      { 'two/apis/composition.yaml': cut, 'two/xrs/xr.yaml': xr({}, { name: 'wiki' }) },
    ],
    ['an unused one is moved', { ...platform, 'z/z/a.yaml': cut }, { 'z/z/a.yaml': undefined, 'z/z/b.yaml': cut }],
    ['an equal one is added', platform, { 'teams/same.yaml': whole }],
  ])('raise no alarm when %s', async (_, base, edits) => {
    const report = await checkEdit(base, edits);
    expect([report.verdict, caseOf(report).status, codesOf(caseOf(report))]).toEqual(['passed', 'unchanged', []]);
  });

  it('need no approval when all get the same harmless edit', async () => {
    const edited = composing(managed('db', { size: 2 }), managed('replica'));
    const edits = { 'apis/composition.yaml': edited, 'teams/old.yaml': edited };
    expect((await checkEdit({ ...platform, 'teams/old.yaml': whole }, edits)).verdict).toBe('passed');
  });
});

describe('rival copies of other inputs', () => {
  const guarded = (condition) => [managed('db'), `{{- if ${condition} }}`, managed('replica'), '{{- end }}'];

  it.each(['v1alpha1', 'v1beta1'])('count for an EnvironmentConfig in %s', async (version) => {
    const environment = (ha) => ({
      apiVersion: `apiextensions.crossplane.io/${version}`,
      kind: 'EnvironmentConfig',
      metadata: { name: 'defaults' },
      data: { ha },
    });
    const select = environmentStep('defaults');
    const compose = templateStep(...guarded('(index .context "apiextensions.crossplane.io/environment").ha'));
    const base = {
      ...platform,
      'apis/composition.yaml': composition([select, compose, autoReady]),
      'config/environment.yaml': environment(true),
    };
    const edits = { 'config/environment.yaml': environment(false), 'teams/old.yaml': environment(true) };
    expect(actionsOf((await checkEdit(base, edits)).only)).toEqual(['delete replica!']);
  });

  it('count for an XRD that no longer admits the XR', async () => {
    const sized = (maximum) => xrd({ spec: { properties: { size: { type: 'integer', maximum } } } });
    const base = { ...platform, 'teams/xr.yaml': xr({ size: 5 }), 'apis/xrd.yaml': sized(9) };
    const report = await checkEdit(base, { 'apis/xrd.yaml': sized(3), 'teams/old.yaml': sized(9) });
    expect([report.verdict, codesOf(report.only)]).toEqual(['failed', ['rival-copy', 'invalid-xr']]);
  });

  it('count for the XR itself, unless the repository has several examples of that name', async () => {
    const base = { 'apis/composition.yaml': composing(...guarded('$xr.spec.ha')), 'teams/xr.yaml': xr({ ha: true }) };
    const edits = { 'teams/new.yaml': xr({ ha: false }) };
    expect(reasonsOf(await checkEdit(base, edits))).toEqual(['destructive']);
    expect((await checkEdit({ ...base, 'teams/small.yaml': xr() }, edits)).verdict).toBe('passed');
  });

  it('hold an edited template that a nearer copy now hides', async () => {
    const [before, after] = [[managed('db'), managed('replica')].join('\n'), managed('db')];
    const base = { ...platform, 'apis/composition.yaml': folderComposition('/code'), 'code/all.tmpl': before };
    const report = await checkEdit(base, { 'code/all.tmpl': after, 'apis/code/all.tmpl': before });
    expect(reasonsOf(report)).toEqual(['unread']);
  });
});

describe('XRs of one name in several folders', () => {
  const apis = {
    'apis/composition.yaml': composing(managed('db'), '{{- if $xr.spec.ha }}', managed('replica'), '{{- end }}'),
  };
  const clusters = { ...apis, 'clusters/prod/xr.yaml': xr({ ha: true }), 'clusters/staging/xr.yaml': xr() };

  it.each([
    ['differs from the other', clusters],
    ['lies parallel to an equal one', { ...clusters, 'clusters/staging/xr.yaml': xr({ ha: true }) }],
  ])('hold the removal of one that %s', async (_, base) => {
    expect(reasonsOf(await checkEdit(base, { 'clusters/prod/xr.yaml': undefined }))).toEqual(['removed']);
  });

  it('pass a first copy for another cluster', async () => {
    const { 'clusters/staging/xr.yaml': _, ...base } = clusters;
    expect((await checkFiles(clusters, base)).verdict).toBe('passed');
  });

  it('pass the removal of a duplicate', async () => {
    const base = { ...apis, 'teams/xr.yaml': xr(), 'examples/old/xr.yaml': xr() };
    expect((await checkEdit(base, { 'examples/old/xr.yaml': undefined })).verdict).toBe('passed');
  });

  it('keep their partners when the folder above them is renamed', async () => {
    const { cases } = await checkFiles({ ...apis, 'envs/prod/xr.yaml': xr(), 'envs/staging/xr.yaml': xr() }, clusters);
    expect(cases.map(actionsOf)).toEqual([['delete replica!'], []]);
  });

  it('compare a new copy that selects another Composition', async () => {
    const named = (name, { metadata: _, ...rest }) => ({ ...rest, metadata: { name } });
    const base = {
      'apis/ha.yaml': named('ha', whole),
      'apis/single.yaml': named('single', cut),
      'teams/xr.yaml': xr({ compositionRef: { name: 'ha' } }),
    };
    const report = await checkEdit(base, { 'teams/new.yaml': xr({ compositionRef: { name: 'single' } }) });
    expect(reasonsOf(report)).toEqual(['destructive']);
  });
});
