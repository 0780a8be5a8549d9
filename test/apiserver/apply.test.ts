import { describe, expect, it } from 'vitest';
import { readManagedFields, withManagedFields } from '../../src/apiserver/apply/managed-fields.ts';
import { bucket, cluster, freeForm, integer, keyedBy, listOf, mapOf, setOf, struct, text } from './cluster.ts';

const schema = struct({
  region: text,
  policy: { ...text, default: 'Delete' },
  tags: mapOf(text),
  grants: listOf(text),
  zones: setOf(text),
  rules: keyedBy(['id', 'tier'], { id: text, tier: { ...text, default: 'cold' }, days: integer, arn: text }),
  extra: freeForm,
});

describe('server-side apply', () => {
  it('removes what is no longer sent, and the default returns with no owner', async () => {
    const server = await cluster(schema);
    server.apply('crossplane', { spec: { region: 'eu', policy: 'Orphan', grants: ['read'] } });
    server.apply('crossplane', { spec: { region: 'eu' } });
    expect(server.spec).toEqual({ region: 'eu', policy: 'Delete' });
    expect(server.owners).toEqual({ crossplane: { 'f:spec': { 'f:region': {} } } });
  });

  it("keeps a provider's entries in a map that the composition drops", async () => {
    const server = await cluster(schema);
    server.apply('crossplane', { spec: { tags: { team: 'data' } } });
    server.update('provider', { spec: { tags: { team: 'data', kind: 'bucket' } } });
    server.apply('crossplane', { spec: { region: 'eu' } });
    expect(server.spec.tags).toEqual({ kind: 'bucket' });
  });

  it('refuses a map that it has emptied', async () => {
    const server = await cluster(schema);
    server.apply('crossplane', { spec: { tags: { team: 'data' } } });
    expect(server.apply('crossplane', { spec: { tags: {} } }).refusal.message).toBe(
      'Bucket.storage.test "logs" is invalid: spec.tags: Invalid value: "null": spec.tags in body must be of type object: "null"',
    );
  });

  it('conflicts over a changed value, and takes only that with force', async () => {
    const server = await cluster(schema);
    server.update('provider', { spec: { region: 'eu', grants: ['read'] } });
    const wish = { spec: { region: 'eu', grants: ['write'] } };
    expect(server.apply('crossplane', wish).refusal).toMatchObject({
      status: 409,
      message: 'Apply failed with 1 conflict: conflict with "provider" using storage.test/v1: .spec.grants',
    });
    server.apply('crossplane', wish, { force: true });
    expect(server.owners).toEqual({
      crossplane: { 'f:spec': { 'f:grants': {}, 'f:region': {} } },
      provider: { 'f:spec': { '.': {}, 'f:policy': {}, 'f:region': {} } },
    });
  });

  it('merges a map list by its keys, with their defaults, and drops an item whole', async () => {
    const server = await cluster(schema);
    server.apply('crossplane', {
      spec: {
        rules: [
          { id: 'a', days: 1 },
          { id: 'a', tier: 'hot' },
        ],
      },
    });
    server.update('provider', { spec: { rules: server.spec.rules.map((rule) => ({ ...rule, arn: rule.tier })) } });
    server.apply('crossplane', { spec: { rules: [{ id: 'a', days: 2 }] } });
    expect(server.spec.rules).toEqual([{ id: 'a', tier: 'cold', days: 2, arn: 'cold' }]);
  });

  it("orders a set as applied, around others' items", async () => {
    const server = await cluster(schema);
    server.apply('one', { spec: { zones: ['a', 'b', 'c'] } });
    server.apply('two', { spec: { zones: ['new', 'c', 'a'] } });
    expect(server.spec.zones).toEqual(['b', 'new', 'c', 'a']);
  });

  it('restores the order that an updater changed, when the same is sent again', async () => {
    const server = await cluster(schema);
    server.apply('crossplane', { spec: { zones: ['a', 'b'] } });
    server.update('provider', { spec: { zones: ['b', 'a'] } });
    server.apply('crossplane', { spec: { zones: ['a', 'b'] } });
    expect(server.spec.zones).toEqual(['a', 'b']);
  });

  it('refuses all that does not fit the schema, where an update prunes', async () => {
    const server = await cluster(schema);
    const { refusal } = server.apply('crossplane', {
      spec: { rules: [{ id: 'a', dayz: 1 }], region: 5, zones: ['a', 'a'] },
    });
    expect(refusal.errors.map(({ field, path, type }) => [field, path, type])).toEqual([
      ['.spec.rules[id="a",tier="cold"].dayz', ['spec', 'rules', 0, 'dayz'], 'FieldUnknown'],
      ['.spec.region', ['spec', 'region'], 'FieldValueTypeInvalid'],
      ['.spec.zones', ['spec', 'zones', 1], 'FieldValueDuplicate'],
    ]);
    const { pruned } = server.update('user', { spec: { regoin: 'eu', region: null, extra: { any: null } } });
    expect([pruned, server.spec]).toEqual([[['spec', 'regoin']], { policy: 'Delete', extra: { any: null } }]);
  });

  it('treats names of Object.prototype as ordinary keys', async () => {
    const server = await cluster(schema);
    server.apply('one', { spec: { tags: { a: '1' } } });
    server.apply('two', { spec: { tags: JSON.parse('{"__proto__":"2","constructor":"3"}') } });
    server.apply('one', { spec: {} });
    expect(JSON.stringify(server.spec.tags)).toBe('{"__proto__":"2","constructor":"3"}');
  });
});

describe('the status subresource', () => {
  it('is written apart from the rest', async () => {
    const server = await cluster(schema);
    server.apply('crossplane', { spec: { region: 'eu' }, status: { phase: 'Ignored' } });
    expect(server.stored.object.status).toBeUndefined();
    server.apply('provider', { spec: { region: 'us' }, status: { phase: 'Ready' } }, { subresource: 'status' });
    server.update('user', { spec: server.spec });
    expect(server.stored.object).toMatchObject({ spec: { region: 'eu' }, status: { phase: 'Ready' } });
    expect(server.owners.provider).toEqual({ 'f:status': { 'f:phase': {} } });
  });

  it('needs the object to exist', async () => {
    const server = await cluster(schema);
    expect(server.apply('provider', { status: {} }, { subresource: 'status' }).refusal.status).toBe(404);
  });
});

describe('an observed object', () => {
  const observed = (spec, fieldsV1) => {
    const entry = { manager: 'crossplane', operation: 'Apply', apiVersion: 'storage.test/v1', fieldsV1 };
    return readManagedFields(bucket({ metadata: { uid: '42', managedFields: fieldsV1 ? [entry] : [] }, spec }));
  };

  it('with no managedFields belongs to another writer', async () => {
    const server = await cluster(schema, observed({ region: 'eu' }));
    server.apply('crossplane', { spec: { grants: [] } });
    expect(server.spec).toEqual({ region: 'eu', grants: [], policy: 'Delete' });
    expect(Object.keys(server.owners)).toEqual(['crossplane', 'before-first-apply']);
  });

  it('loses what its managedFields list, even with no schema', async () => {
    const fields = { 'f:spec': { 'f:tags': { 'f:team': {} }, 'f:zones': { 'v:"a"': {} } } };
    const server = await cluster(undefined, observed({ tags: { team: 'data' }, zones: ['a'], arn: 'x' }, fields));
    server.apply('crossplane', { spec: { region: 'eu' } });
    expect(server.spec).toEqual({ arn: 'x', region: 'eu' });
  });

  it('keeps its uid through an update', async () => {
    const server = await cluster(schema, observed({}));
    expect(server.update('user', { spec: {} }).stored.object.metadata).toEqual({ name: 'logs', uid: '42' });
  });

  it('has no owners if its managedFields cannot be read', () => {
    expect(observed({}, { 'k:{broken': {} }).owners).toEqual([]);
  });

  it('is printed with the escapes that Go writes', () => {
    const fields = { 'f:spec': { 'f:zones': { 'v:"\\u003ca\\u003e"': {} } } };
    expect(withManagedFields(observed({ zones: ['<a>'] }, fields)).metadata.managedFields[0].fieldsV1).toEqual(fields);
  });
});

describe('a kind with no schema', () => {
  it('has granular maps, atomic lists and the usual metadata', async () => {
    const server = await cluster(undefined);
    server.apply('one', { metadata: { finalizers: ['test.io/a'], labels: {} }, spec: { map: { a: 1 }, list: [1] } });
    server.apply(
      'two',
      { metadata: { finalizers: ['test.io/b'] }, spec: { map: { b: 2 }, list: [2] } },
      { force: true },
    );
    expect(server.stored.object.metadata).toEqual({ name: 'logs', finalizers: ['test.io/a', 'test.io/b'] });
    expect(server.spec).toEqual({ map: { a: 1, b: 2 }, list: [2] });
  });

  it('refuses a label that is no string, or not a valid one', async () => {
    const server = await cluster(undefined);
    const labelled = (tier) => ({ metadata: { labels: { tier } } });
    expect(server.apply('one', labelled(1)).refusal.reason).toBe('misfit');
    expect(server.update('one', labelled(1)).refusal.reason).toBe('bad-request');
    expect(server.apply('one', labelled('a b')).refusal.errors).toMatchObject([
      { field: 'metadata.labels', path: ['metadata', 'labels', 'tier'] },
    ]);
  });
});
