import { describe, expect, it } from 'vitest';
import { actionsOf, checkEdit, checkFiles, codesOf, composing, databaseCrd } from '../support/check.ts';
import { composition, managed, observed, xr } from '../support/manifests.ts';

const base = (forProvider = {}, kind = 'Database') => ({
  apiVersion: 'db.example.org/v1',
  kind,
  spec: { forProvider },
});
const legacy = (...resources) => composition(undefined, { mode: 'Resources', resources });
const db = (forProvider, ...patches) => ({ name: 'db', base: base(forProvider), patches });
const copy = (field, more = {}) => ({
  fromFieldPath: `spec.${field}`,
  toFieldPath: `spec.forProvider.${field}`,
  ...more,
});
const spec = { size: 'small', tags: { team: 'a' }, zones: ['a', 'b'] };
const change = (before, after, edits = {}, common = {}) =>
  checkEdit({ 'xr.yaml': xr(spec), 'c.yaml': legacy(...before), ...common }, { 'c.yaml': legacy(...after), ...edits });
const fieldsOf = ({ only }) => only.changes.flatMap(({ fields }) => fields.map(({ path, after }) => [path, after]));

describe('mode: Resources', () => {
  const unmapped = copy('size', { transforms: [{ type: 'map', map: { large: 'xl' } }] });
  const required = copy('absent', { policy: { fromFieldPath: 'Required' } });

  it.each([unmapped, required])(
    'leaves a resource as it is when a patch fails, and goes on with the others',
    async (patch) => {
      const { only } = await change([db({ tier: 'a' })], [db({ tier: 'b' }, patch), { name: 'other', base: base() }]);
      expect([only.status, actionsOf(only)]).toEqual(['changed', ['create other']]);
      expect(only.composite).toContainEqual({
        path: 'status.conditions[type=Synced].message',
        after: 'Unsynced resources: db',
      });
      expect(only.diagnostics).toContainEqual(
        expect.objectContaining({ code: 'function-warning', message: expect.stringContaining('no longer updated') }),
      );
    },
  );

  it('holds a patch that newly fails only for an XR that no example is like', async () => {
    const mapping = (map) => [db({}, copy('size', { transforms: [{ type: 'map', map }] }))];
    const { groups } = await change(mapping({ small: 's', large: 'l' }), mapping({ small: 's' }));
    expect(groups.map(({ summary }) => summary)).toEqual(['An XR with spec.size: "large" would fail.']);
  });

  it('holds a change only for a patch that newly fails', async () => {
    const verdictOf = async (before, after) => (await change(before, after)).verdict;
    const other = { name: 'other', base: base() };
    const waiting = { fromFieldPath: 'status.host', toFieldPath: 'spec.host', policy: { fromFieldPath: 'Required' } };
    expect(await verdictOf([db({})], [db({}, unmapped)])).toBe('needs-approval');
    expect(await verdictOf([other], [other, db({}, required)])).toBe('needs-approval');
    expect(await verdictOf([db({}, unmapped)], [db({ tier: 'b' }, unmapped)])).toBe('passed');
    const { groups } = await change([other], [other, db({}, waiting)]);
    expect(groups.map(({ reason }) => reason)).toEqual(['unread', 'change']);
  });

  it('does not create a resource whose patch fails', async () => {
    const report = await checkFiles({
      'xr.yaml': xr(spec),
      'c.yaml': legacy(db({}, unmapped), { name: 'other', base: base() }),
    });
    expect([report.verdict, actionsOf(report.only)]).toEqual(['passed', ['create other']]);
    expect(codesOf(report.only)).toContain('function-warning');
  });

  it('fails when a patch to the XR does', async () => {
    const back = {
      type: 'ToCompositeFieldPath',
      fromFieldPath: 'kind',
      toFieldPath: 'status.a',
      transforms: [{ type: 'map', map: { a: 'b' } }],
    };
    const { only } = await change([db({ tier: 'a' })], [db({ tier: 'b' }, back)]);
    expect([only.status, codesOf(only)]).toEqual(['failed', ['fatal-result']]);
  });

  it('says so when a made-up value holds a resource back', async () => {
    const back = { type: 'ToCompositeFieldPath', fromFieldPath: 'status.atProvider.id', toFieldPath: 'status.id' };
    const number = {
      fromFieldPath: 'status.id',
      toFieldPath: 'spec.id',
      policy: { fromFieldPath: 'Required' },
      transforms: [{ type: 'convert', convert: { toType: 'int64' } }],
    };
    const { only } = await checkFiles({
      'xr.yaml': xr(),
      'c.yaml': legacy(db({}, back), { name: 'user', base: base(), patches: [number] }),
    });
    expect([only.status, codesOf(only)[0]]).toEqual(['unchecked', 'missing-mock']);
  });

  it('patches the metadata of a base that leaves it empty', async () => {
    const template = { name: 'db', base: { ...base(), metadata: null }, patches: [{ fromFieldPath: 'metadata.name' }] };
    expect(actionsOf((await change([], [template])).only)).toEqual(['create db']);
  });

  it.each([{}, { 'live.yaml': observed('db', { spec: { forProvider: { tier: 'a' } } }) }])(
    'keeps a field that is no longer set',
    async (common) => {
      const { only } = await change([db({ tier: 'a' })], [db({})], {}, common);
      expect([only.status, codesOf(only)]).toEqual(['unchanged', ['removed-field-stays']]);
    },
  );

  it('keeps it through a move to a pipeline too', async () => {
    const { only } = await change([db({ tier: 'a' })], [], { 'c.yaml': composing(managed('db')) });
    expect([actionsOf(only), codesOf(only)]).toEqual([[], ['removed-field-stays']]);
  });

  it('drops a field that the CRD lacks', async () => {
    const report = await change([db({})], [db({ teir: 'a' })], {}, { 'crd.yaml': databaseCrd({}) });
    expect([report.verdict, actionsOf(report.only), codesOf(report.only)]).toEqual(['passed', [], ['dropped-field']]);
  });

  it.each([
    ['tags', { keepMapValues: true }, { team: 'b', cost: 'c' }, { team: 'a', cost: 'c' }],
    ['tags', {}, { team: 'b' }, { team: 'b' }],
    ['zones', { appendSlice: true }, ['b', 'c'], ['a', 'b', 'c']],
  ])('merges %s with the live resource, given %j', async (field, mergeOptions, edited, expected) => {
    const templates = [db({}, copy(field, { policy: { mergeOptions } }))];
    const merged = await change(templates, templates, { 'xr.yaml': xr({ ...spec, [field]: edited }) });
    const plain = await change([db({ [field]: spec[field] })], [db({ [field]: expected })]);
    expect(fieldsOf(merged)).toEqual(fieldsOf(plain));
    expect(fieldsOf(plain)).not.toEqual([]);
  });

  it('abandons a resource that a patch renames', async () => {
    const named = (fmt) =>
      db({}, { fromFieldPath: 'metadata.name', transforms: [{ type: 'string', string: { fmt } }] });
    const { only } = await change([named('%s-a')], [named('%s-b')]);
    expect([actionsOf(only), codesOf(only)]).toEqual([['abandon db!', 'create db'], []]);
  });

  it('fails when a template changes its kind', async () => {
    const { only } = await change([db({})], [{ name: 'db', base: base({}, 'Cluster') }]);
    expect(only).toMatchObject({
      status: 'failed',
      diagnostics: [{ message: expect.stringContaining('cannot change the kind') }],
    });
  });

  it("reads what a patch wrote to the XR's metadata", async () => {
    const back = { type: 'ToCompositeFieldPath', fromFieldPath: 'kind', toFieldPath: 'metadata.labels.made' };
    const reader = { fromFieldPath: 'metadata.labels.made', toFieldPath: 'spec.forProvider.made' };
    expect(fieldsOf(await change([db({}, back)], [db({}, back, reader)]))).toEqual([
      ['spec.forProvider.made', 'Database'],
    ]);
  });

  describe('with unnamed templates', () => {
    const [first, second] = ['a', 'b'].map((tier) => ({ base: base({ tier }) }));
    const named = [
      { ...first, name: 'z' },
      { ...second, name: 'y' },
    ];

    it.each([
      [[first, second], named],
      [named, [first, second]],
    ])('changes nothing when names come or go', async (before, after) => {
      expect((await change(before, after)).only).toMatchObject({ status: 'unchanged', diagnostics: [] });
    });

    it('shifts the resources when one is removed, and leaves the last behind', async () => {
      expect(actionsOf((await change([first, second], [second])).only)).toEqual([
        'update resource-0',
        'abandon resource-1!',
      ]);
    });

    it('fails on a move to a pipeline', async () => {
      const { only } = await change([first], [], { 'c.yaml': composing(managed('resource-0', { tier: 'a' })) });
      expect([only.status, codesOf(only)]).toEqual(['failed', ['observed-without-key']]);
    });
  });
});
