import { describe, expect, it } from 'vitest';
import { derivedUid, generatedName } from '../../src/engine/reconcile/names.ts';
import { autoReady, composition, emit, managed, observed, templateStep, xr, xrd } from '../support/manifests.ts';
import { remoteStep, renderFiles } from '../support/render.ts';

const time = '2024-01-01T00:00:00Z';
const configMap = { apiVersion: 'v1', kind: 'ConfigMap' };
const conditionsOf = ({ result }) => result.composite.status.conditions.map(({ type, status }) => `${type}=${status}`);

/** Renders one remote step that gives a fixed response, and returns the report with the requests that it saw. */
async function respondWith(response, files = {}) {
  const requests = [];
  const report = await renderFiles(
    { 'xr.yaml': xr(), 'composition.yaml': composition([remoteStep()]), ...files },
    { remote: (request) => requests.push(request) && response },
  );
  return { ...report, requests };
}
const desiring = (resources, composite) => ({ desired: { composite, resources } });

describe('generated identities', () => {
  it('match those of Crossplane', () => {
    const app = {
      apiVersion: 'platform.example.com/v1alpha1',
      kind: 'WebApp',
      metadata: { name: 'podinfo', namespace: 'default' },
    };
    expect(derivedUid(app)).toBe('88356664-76da-5ea5-a715-b1bde80fe0a5');
    expect(generatedName('cool-resource-', '75e4a668-035f-4ce8-8c45-f4d3ac850155', 'database')).toBe(
      'cool-resource-38ce86992a27',
    );
  });

  it('fit 63 characters', () => {
    expect(generatedName('a'.repeat(80), 'uid', 'key')).toMatch(/^a{50}-[0-9a-f]{12}$/);
  });
});

describe('what the first step observes', () => {
  it('is the XR with what the reconciler adds', async () => {
    const { requests } = await respondWith({}, { 'xr.yaml': xr({ size: 1 }, { generation: 4 }) });
    expect(requests[0].observed).toEqual({
      composite: {
        resource: {
          ...xr({ size: 1, crossplane: { compositionRef: { name: 'xapp' } } }),
          metadata: {
            name: 'shop',
            generation: 4,
            uid: derivedUid(xr()),
            resourceVersion: '999',
            labels: { 'crossplane.io/composite': 'shop' },
          },
          status: {
            conditions: [
              {
                type: 'Responsive',
                status: 'True',
                reason: 'WatchCircuitClosed',
                lastTransitionTime: time,
                observedGeneration: 4,
              },
            ],
          },
        },
      },
    });
    expect(requests[0]).toMatchObject({ desired: {}, context: {} });
  });

  it("has the XRD's defaults and, for a v1 XRD, the legacy layout", async () => {
    const { requests } = await respondWith(
      {},
      {
        'xrd.yaml': xrd({
          spec: { properties: { size: { type: 'integer', default: 3 } } },
          defaultCompositionUpdatePolicy: 'Manual',
        }),
        'composition.yaml': composition([remoteStep()], { writeConnectionSecretsToNamespace: 'vault' }),
      },
    );
    expect(requests[0].observed.composite.resource.spec).toEqual({
      size: 3,
      compositionUpdatePolicy: 'Manual',
      compositionRef: { name: 'xapp' },
      writeConnectionSecretToRef: { name: derivedUid(xr()), namespace: 'vault' },
    });
  });

  it('has named resources by key, with the data of their connection Secrets', async () => {
    const db = observed('db', { spec: { writeConnectionSecretToRef: { namespace: 'vault', name: 'db' } } });
    const secret = {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace: 'vault', name: 'db' },
      data: { user: 'YWRt\naW4=' },
    };
    const nameless = observed('cache', { metadata: { name: undefined } });
    const { requests } = await respondWith({}, { 'live.yaml': [db, secret, nameless] });
    expect(requests[0].observed.resources).toEqual({ db: { resource: db, connectionDetails: { user: 'YWRtaW4=' } } });
  });

  it.each([
    ['paused', { annotations: { 'crossplane.io/paused': 'true' } }, ['Responsive=True', 'Synced=False']],
    ['being deleted', { deletionTimestamp: time }, ['Responsive=True', 'Ready=False', 'Synced=True']],
  ])('is nothing for an XR that is %s', async (_, metadata, conditions) => {
    const report = await respondWith({}, { 'xr.yaml': xr({}, metadata) });
    expect(report.requests).toEqual([]);
    expect(conditionsOf(report)).toEqual(conditions);
  });
});

describe('composed resources', () => {
  it('get a name, labels and an owner, and nothing else of the XR', async () => {
    const labels = { team: 'a', 'crossplane.io/claim-name': 'c', 'crossplane.io/claim-namespace': 'n' };
    const { result } = await respondWith(desiring({ config: { resource: configMap } }), {
      'xr.yaml': xr({}, { uid: 'u1', labels }),
    });
    expect(result.resources.config.metadata).toEqual({
      name: generatedName('shop-', 'u1', 'config'),
      generateName: 'shop-',
      annotations: { 'crossplane.io/composition-resource-name': 'config' },
      labels: {
        'crossplane.io/composite': 'shop',
        'crossplane.io/claim-name': 'c',
        'crossplane.io/claim-namespace': 'n',
      },
      ownerReferences: [
        {
          apiVersion: 'example.org/v1',
          kind: 'XApp',
          name: 'shop',
          uid: 'u1',
          controller: true,
          blockOwnerDeletion: true,
        },
      ],
    });
  });

  it('keep the name that they have in the cluster', async () => {
    const resource = { ...configMap, metadata: { name: 'wanted', namespace: 'wanted' } };
    const { result } = await respondWith(desiring({ db: { resource } }), { 'live.yaml': observed('db') });
    expect(result.resources.db.metadata).toMatchObject({ name: 'live-db' });
    expect(result.resources.db.metadata).not.toHaveProperty('namespace');
  });

  it("are forced into a namespaced XR's namespace, with a warning", async () => {
    const resource = { ...configMap, metadata: { name: 'c', namespace: 'other' } };
    const { result } = await respondWith(desiring({ c: { resource } }), { 'xr.yaml': xr({}, { namespace: 'own' }) });
    expect(result.resources.c.metadata.namespace).toBe('own');
    expect(result.composite.spec.crossplane.resourceRefs).toEqual([{ ...configMap, name: 'c' }]);
    expect(result.events).toContainEqual(
      expect.objectContaining({ severity: 'Warning', reason: 'NamespaceOverridden' }),
    );
  });

  it('lose all their labels to one that is not a string, as they do in Crossplane', async () => {
    const { result } = await respondWith(
      desiring({ c: { resource: { ...configMap, metadata: { labels: { a: 'b', n: 1 } } } } }),
    );
    expect(result.resources.c.metadata.labels).toEqual({ 'crossplane.io/composite': 'shop' });
  });

  it.each([
    [{ name: 'Not_Valid' }, 'invalid-name'],
    [{ ownerReferences: [{ kind: 'Other', name: 'o', uid: 'x', controller: true }] }, 'already-controlled'],
  ])('are refused for %j', async (metadata, code) => {
    const { failure } = await respondWith(desiring({ c: { resource: { ...configMap, metadata } } }));
    expect(failure).toMatchObject({ code, resource: 'c' });
  });

  it('are deleted when no longer desired, if the XR controls them', async () => {
    const ownerReferences = [{ kind: 'XApp', name: 'shop', uid: derivedUid(xr()), controller: true }];
    const { result } = await respondWith(
      {},
      { 'live.yaml': [observed('owned', { metadata: { ownerReferences } }), observed('free')] },
    );
    expect(result.deleted).toEqual(['owned']);
  });

  it('may have any key', async () => {
    const files = {
      'xr.yaml': xr(),
      'c.yaml': composition([templateStep(emit('__proto__'), emit('constructor')), autoReady]),
    };
    expect(Object.keys((await renderFiles(files)).result.resources)).toEqual(['__proto__', 'constructor']);
  });
});

describe('the XR that comes out', () => {
  it('takes only its status from the pipeline', async () => {
    const { result } = await respondWith(
      desiring({}, { resource: { spec: { a: 1 }, metadata: { labels: { a: 'b' } }, status: { url: 'x' } } }),
    );
    expect(result.composite).toMatchObject({ status: { url: 'x' } });
    expect([result.composite.metadata, result.composite.spec]).toEqual([
      { name: 'shop' },
      { crossplane: { resourceRefs: [] } },
    ]);
  });

  it('takes the last condition of each type, and none that Crossplane reserves', async () => {
    const conditions = [
      { type: 'Backed', status: 'STATUS_CONDITION_TRUE' },
      { type: 'Ready', status: 'STATUS_CONDITION_FALSE' },
      { type: 'Backed', target: 'TARGET_COMPOSITE_AND_CLAIM' },
    ];
    const report = await respondWith({ conditions }, { 'xrd.yaml': xrd() });
    expect(conditionsOf(report)).toEqual(['Responsive=True', 'Backed=Unknown', 'Synced=True', 'Ready=True']);
    expect(report.result.composite.status.claimConditionTypes).toEqual(['Backed']);
  });

  it.each([
    ['ba', 'a, b'],
    ['cab', 'a, b, and c'],
    ['edcba', 'a, b, c, and 2 more'],
  ])('names its unready resources %s', async (keys, listed) => {
    const { result } = await respondWith(
      desiring(Object.fromEntries([...keys].map((key) => [key, { resource: configMap }]))),
    );
    expect(result.composite.status.conditions.at(-1).message).toBe(`Unready resources: ${listed}`);
  });

  it('is ready when a function says so', async () => {
    expect(
      conditionsOf(await respondWith(desiring({ c: { resource: configMap } }, { ready: 'READY_TRUE' }))),
    ).toContain('Ready=True');
  });

  it('is ready when auto-ready finds every resource ready', async () => {
    const live = observed('db', { status: { conditions: [{ type: 'Ready', status: 'True' }] } });
    const files = { 'all.yaml': [xr(), composition([templateStep(managed('db')), autoReady]), live] };
    expect(conditionsOf(await renderFiles(files))).toContain('Ready=True');
  });
});
