import { describe, expect, it } from 'vitest';
import {
  actionsOf,
  checkEdit,
  checkFiles,
  checkTemplates,
  codesOf,
  composing,
  databaseCrd,
  onceReady,
  reasonsOf,
} from '../support/check.ts';
import { autoReady, composition, emit, managed, observed, templateStep, xr, xrd } from '../support/manifests.ts';
import { valuesOf } from '../support/sources.ts';

const [db, replica] = [managed('db', { size: 1 }), managed('replica')];
const named = (options, ...pieces) => composition([templateStep(...pieces), autoReady], options);
const base = { 'xr.yaml': xr(), 'composition.yaml': composing(db, replica) };
const dropReplica = { 'composition.yaml': composing(db) };

describe('an XR keeps the Composition that it chose', () => {
  it('and fails if that is renamed, unless the change moves it', async () => {
    const renamed = { 'composition.yaml': named({ name: 'new' }, db, replica) };
    const { only } = await checkEdit(base, renamed);
    expect([only.status, codesOf(only)]).toEqual(['failed', ['no-composition']]);
    const moved = await checkEdit(base, { ...renamed, 'xr.yaml': xr({ compositionRef: { name: 'new' } }) });
    expect([moved.only.status, reasonsOf(moved)]).toEqual(['changed', ['existing-xr']]);
  });

  it.each([
    ['defaultCompositionRef', ['delete replica!']],
    ['enforcedCompositionRef', ['create cache']],
  ])('when the XRD gets another %s', async (field, actions) => {
    const { only } = await checkEdit(
      { ...base, 'xrd.yaml': xrd({ [field]: { name: 'xapp' } }) },
      {
        ...dropReplica,
        'new.yaml': named({ name: 'new' }, db, replica, managed('cache')),
        'xrd.yaml': xrd({ [field]: { name: 'new' } }),
      },
    );
    expect(actionsOf(only)).toEqual(actions);
  });

  it('and so does a nested XR', async () => {
    const inner = (tier) =>
      emit('inner', {
        apiVersion: 'example.org/v1',
        kind: 'XInner',
        spec: { compositionSelector: { matchLabels: { tier } } },
      });
    const files = {
      'xr.yaml': xr(),
      'composition.yaml': composing(inner('gold')),
      'gold.yaml': named({ kind: 'XInner', name: 'gold', labels: { tier: 'gold' } }, db, replica),
      'tin.yaml': named({ kind: 'XInner', name: 'tin', labels: { tier: 'tin' } }, db),
    };
    const { only } = await checkEdit(files, { 'composition.yaml': composing(inner('tin')) });
    expect([actionsOf(only), codesOf(only)]).toEqual([['update inner'], ['composition-kept']]);
  });
});

describe('a pinned XR', () => {
  const pinned = (name) => xr({ compositionUpdatePolicy: 'Manual', compositionRevisionRef: name && { name } });
  const revision = (number, labels, ...pieces) => ({
    ...composing(...pieces),
    kind: 'CompositionRevision',
    metadata: { name: `xapp-${number}`, labels: { 'crossplane.io/composition-name': 'xapp', ...labels } },
    spec: { ...composing(...pieces).spec, revision: number },
  });
  const revisions = {
    'revisions.yaml': [revision(1, { channel: 'stable' }, db, replica, managed('cache')), revision(2, {}, db, replica)],
  };

  it.each([
    ['by its own policy', { 'xr.yaml': pinned('xapp-7') }],
    ['by the default of its XRD', { 'xrd.yaml': xrd({ defaultCompositionUpdatePolicy: 'Manual' }) }],
  ])('%s is not reached by an edit', async (_, more) => {
    const report = await checkEdit({ ...base, ...more }, dropReplica);
    expect([report.verdict, actionsOf(report.only), codesOf(report.only)]).toEqual(['passed', [], ['revision-kept']]);
  });

  it('is still reached when the same change makes Manual the default', async () => {
    const edits = { ...dropReplica, 'xrd.yaml': xrd({ defaultCompositionUpdatePolicy: 'Manual' }) };
    expect(actionsOf((await checkEdit({ ...base, 'xrd.yaml': xrd() }, edits)).only)).toEqual(['delete replica!']);
  });

  it.each([
    ['xapp-2', pinned('xapp-2')],
    ['the newest', xr()],
  ])('shows the effect of moving from a known revision to %s', async (_, moved) => {
    const report = await checkEdit({ ...base, ...revisions, 'xr.yaml': pinned('xapp-1') }, { 'xr.yaml': moved });
    expect([actionsOf(report.only), reasonsOf(report)]).toEqual([['delete cache!'], ['destructive']]);
  });

  it.each([
    ['to an unknown revision', pinned('xapp-1'), pinned('xapp-7')],
    ['from an unknown revision', pinned('xapp-7'), pinned('xapp-2')],
    ['from the revision that it was created with', pinned(), xr()],
  ])('needs approval to move %s', async (_, before, after) => {
    const report = await checkEdit({ ...base, ...revisions, 'xr.yaml': before }, { 'xr.yaml': after });
    expect([reasonsOf(report), codesOf(report.only)]).toEqual([['unknown-effect'], ['revision-unknown']]);
  });

  it('starts from its observed resources when it leaves an unknown revision', async () => {
    const live = [observed('db', { spec: { forProvider: { size: 9 } } }), observed('cache')];
    const { only } = await checkEdit({ ...base, 'xr.yaml': pinned('xapp-7'), 'live.yaml': live }, { 'xr.yaml': xr() });
    expect(actionsOf(only)).toEqual(['delete cache!', 'update db']);
    expect(valuesOf(only)).toContain('9 -> 1');
  });

  it('does not vouch for a Composition that it never runs', async () => {
    const report = await checkEdit({ ...base, ...revisions, 'xr.yaml': pinned('xapp-1') }, dropReplica);
    expect(reasonsOf(report)).toEqual(['unread']);
  });

  const stable = xr({ compositionRevisionSelector: { matchLabels: { channel: 'stable' } } });
  const on = (channel, ...pieces) => ({ 'composition.yaml': named({ labels: { channel } }, ...pieces) });
  it.each([
    ['stable', 'stable', {}, ['delete replica!'], ['destructive']],
    ['stable', 'dev', {}, [], []],
    ['dev', 'stable', {}, ['delete replica!'], ['destructive', 'unknown-effect']],
    ['dev', 'stable', revisions, ['delete cache!', 'delete replica!'], ['destructive']],
  ])('follows its channel, when the Composition goes from %s to %s', async (was, now, more, actions, reasons) => {
    const report = await checkEdit({ 'xr.yaml': stable, ...on(was, db, replica), ...more }, on(now, db));
    expect([actionsOf(report.only), reasonsOf(report)]).toEqual([actions, reasons]);
  });
});

describe('a paused XR', () => {
  const paused = { ...base, 'xr.yaml': xr({}, { annotations: { 'crossplane.io/paused': 'true' } }) };

  it('loses nothing yet, but the loss needs approval while it can be seen', async () => {
    const report = await checkEdit(paused, dropReplica);
    expect(actionsOf(report.only)).toEqual([]);
    expect(report.groups).toMatchObject([{ summary: '1 XR loses Database "replica" once the pause ends.' }]);
  });

  it.each([
    ['what the head drops', {}, { ...dropReplica, 'xr.yaml': xr() }, ['delete replica!']],
    ['what only it still has', { 'live.yaml': observed('cache') }, { 'xr.yaml': xr() }, ['delete cache!']],
    ['nothing else', {}, { 'xr.yaml': xr() }, []],
    ['all, if it is removed', {}, { 'xr.yaml': xr({}, { name: 'blog' }) }, ['delete db!', 'delete replica!']],
  ])('loses %s', async (_, more, edits, actions) => {
    const { cases } = await checkEdit({ ...paused, ...more }, edits);
    expect(actionsOf(cases.find(({ id }) => id === 'XApp/shop'))).toEqual(actions);
  });
});

describe('versions of an XRD', () => {
  const [v1] = xrd().spec.versions;
  const tiered = xrd({ spec: { properties: { tier: { type: 'string', default: 'gold' } } } }).spec.versions[0];
  const both = (more) =>
    xrd({
      versions: [
        { ...v1, referenceable: false },
        { ...tiered, name: 'v2' },
      ],
      ...more,
    });
  const forV2 = (...pieces) => named({ compositeTypeRef: { apiVersion: 'example.org/v2', kind: 'XApp' } }, ...pieces);

  it('have an XR reconciled in the referenceable one, with its defaults', async () => {
    const composed = forV2(managed('db', { tier: '{{ $xr.spec.tier }} {{ $xr.apiVersion }}' }));
    const { only } = await checkFiles({ 'xr.yaml': xr(), 'xrd.yaml': both(), 'composition.yaml': composed });
    expect(JSON.stringify(only.changes)).toContain('gold example.org/v2');
  });

  it('leave an XR unchecked that only a webhook can convert', async () => {
    const files = { 'xr.yaml': xr(), 'xrd.yaml': both({ conversion: { strategy: 'Webhook' } }), 'c.yaml': forV2(db) };
    expect((await checkFiles(files)).only.status).toBe('unchecked');
  });

  it('change no resource when an XR is rewritten in another', async () => {
    const files = {
      'xr.yaml': xr(),
      'xrd.yaml': both(),
      'c.yaml': forV2(managed('db', { id: '{{ $xr.metadata.uid }}' })),
    };
    expect((await checkEdit(files, { 'xr.yaml': { ...xr(), apiVersion: 'example.org/v2' } })).only.changes).toEqual([]);
  });

  it.each([
    ['no Composition is for the new referenceable one', both(), 'no-composition'],
    ["the XR's is no longer served", xrd({ versions: [{ ...v1, served: false }] }), 'invalid-xr'],
  ])('fail the case when %s', async (_, edited, code) => {
    const { only } = await checkEdit({ ...base, 'xrd.yaml': xrd() }, { 'xrd.yaml': edited });
    expect([only.status, codesOf(only)]).toEqual(['failed', [code]]);
  });
});

describe('removing an XRD', () => {
  it.each([
    ['outright', undefined],
    [
      'for one of another name',
      { ...xrd({ names: { kind: 'XApp', plural: 'apps' } }), metadata: { name: 'apps.example.org' } },
    ],
  ])('%s deletes its XRs and their resources', async (_, edited) => {
    const report = await checkEdit({ ...base, 'xrd.yaml': xrd() }, { 'xrd.yaml': edited });
    const deletions = actionsOf(report.only).filter((action) => action.startsWith('delete'));
    expect([report.only.status, deletions]).toEqual(['removed', ['delete db!', 'delete replica!']]);
    expect(report.verdict).toBe('needs-approval');
  });

  it('is held even if no XR here is of its kind', async () => {
    const { groups } = await checkEdit({ ...base, 'other.yaml': xrd({ kind: 'XOther' }) }, { 'other.yaml': undefined });
    expect(groups).toMatchObject([{ reason: 'removed', summary: expect.stringContaining('deletes every XOther') }]);
  });

  it('fails an XR that composes its kind', async () => {
    const files = {
      'xr.yaml': xr(),
      'composition.yaml': composing(emit('inner', { apiVersion: 'example.org/v1', kind: 'XInner' })),
      'inner.yaml': named({ kind: 'XInner' }, db),
      'xrd.yaml': xrd({ kind: 'XInner' }),
    };
    expect((await checkEdit(files, { 'xrd.yaml': undefined })).only.status).toBe('failed');
  });
});

describe('the base absorbs no difference', () => {
  const crd = { 'crd.yaml': databaseCrd({ size: { type: 'integer', maximum: 5 } }) };
  const tooLarge = { ...base, ...crd, 'composition.yaml': composing(db, managed('replica', { size: 9 })) };

  it.each([
    ['observed', { 'live.yaml': observed('replica') }, undefined],
    ['not observed', {}, expect.stringContaining('only if it was created')],
  ])('when its CRD refuses a resource that is %s, and the head drops that', async (_, more, reason) => {
    const { only } = await checkEdit({ ...tooLarge, ...more }, dropReplica);
    expect([actionsOf(only), only.changes[0].reason]).toEqual([['delete replica!'], reason]);
  });

  it('when it fails, and the head that mends it drops an observed resource', async () => {
    const failing = {
      ...base,
      'composition.yaml': composing('{{ fail "no" }}'),
      'live.yaml': ['db', 'replica'].map((key) => observed(key)),
    };
    const report = await checkEdit(failing, dropReplica);
    expect(actionsOf(report.only)).toContain('delete replica!');
    expect(reasonsOf(report)).toEqual(['destructive', 'unknown-effect']);
  });
});

describe('no loss is reported', () => {
  const externalName = (name) => ({ annotations: { 'crossplane.io/external-name': name } });

  it("for a claim's new external name, which its XR ignores", async () => {
    const claim = (name) => xr({}, { namespace: 'sales', ...externalName(name) }, 'App');
    const copied = externalName('{{ index $xr.metadata.annotations `crossplane.io/external-name` }}');
    const files = { 'xr.yaml': claim('a'), 'composition.yaml': composing(managed('db', {}, { metadata: copied })) };
    const { only } = await checkEdit(files, { 'xr.yaml': claim('b') });
    expect([actionsOf(only), codesOf(only)]).toEqual([[], ['rename-ignored']]);
  });

  it.each([
    [['Observe'], ['update db']],
    [
      ['Observe', 'Update'],
      ['abandon db!', 'create db'],
    ],
  ])('for another external name only if nothing was managed: %s', async (managementPolicies, actions) => {
    const pointing = (name) =>
      composing(managed('db', {}, { metadata: externalName(name), spec: { managementPolicies } }));
    const { only } = await checkEdit(
      { ...base, 'composition.yaml': pointing('a') },
      { 'composition.yaml': pointing('b') },
    );
    expect(actionsOf(only)).toEqual(actions);
  });
});

it('a copy of an observed resource is refused for its managedFields, unless they are taken out', async () => {
  const copying = (tidy) =>
    composing(
      '{{- with getComposedResource . "db" }}',
      `{{- $_ := set .metadata.annotations "gotemplating.fn.crossplane.io/composition-resource-name" "db" }}${tidy}`,
      '---\n{{ toYaml . }}\n{{- else }}',
      db,
      '{{- end }}',
    );
  const { only } = await checkFiles({ ...base, 'composition.yaml': copying('') });
  expect(only).toMatchObject({
    status: 'failed',
    diagnostics: [{ message: expect.stringContaining('managedFields') }],
  });
  const tidied = copying('{{- $_ := unset .metadata "managedFields" }}');
  expect((await checkFiles({ ...base, 'composition.yaml': tidied })).verdict).toBe('passed');
});

it('pausing an XR changes only its annotation and its Synced condition', async () => {
  const { only } = await checkEdit(base, { 'xr.yaml': xr({}, { annotations: { 'crossplane.io/paused': 'true' } }) });
  const paths = only.composite.map(({ path }) => path).filter((path) => !path.includes('Synced'));
  expect([paths, codesOf(only)]).toEqual([['metadata.annotations[crossplane.io/paused]'], []]);
});

describe('a nested XR that exists', () => {
  const nested = (kind) => emit('inner', { apiVersion: 'example.org/v1', kind, spec: {} });
  const inner = (...pieces) => ({ 'inner.yaml': named({ kind: 'XInner' }, ...pieces) });
  const gated = onceReady('inner', managed('cache'));
  const failing = `{{- if eq (dig "resources" "inner" dict $.observed | getResourceCondition "Ready").Status "False" }}{{ fail "wait" }}{{ end }}`;
  const under = (...pieces) => ({
    'xr.yaml': xr(),
    'composition.yaml': composing(...pieces),
    'middle.yaml': named({ kind: 'XMiddle' }, nested('XInner')),
    ...inner(db),
  });

  it.each(['XInner', 'XMiddle'])('is unready to its owner while it gains a resource, through %s', async (kind) => {
    const { only } = await checkEdit(under(nested(kind), gated), inner(db, replica));
    expect(actionsOf(only)).toEqual(expect.arrayContaining(['delete cache!', 'create cache']));
  });

  it('stays ready through an update', async () => {
    const { only } = await checkEdit(under(nested('XInner'), gated), inner(managed('db', { size: 2 })));
    expect(actionsOf(only)).toEqual(['update inner/db']);
  });

  it('does not fail an owner that fails only meanwhile', async () => {
    const { only } = await checkEdit(under(nested('XInner'), failing), inner(db, replica));
    expect([only.status, actionsOf(only)]).toEqual(['changed', ['create inner/replica']]);
  });
});

it('a change is held if it gives two keys one name, but not if they had one before', async () => {
  const [first, second] = ['first', 'second'].map((key) => managed(key, {}, { metadata: { name: 'orders' } }));
  const verdictOf = async (before, after) => (await checkTemplates(before, after)).verdict;
  expect(await verdictOf([first], [first, second])).toBe('needs-approval');
  expect(await verdictOf([first, second], [first, second, db])).toBe('passed');
});
