import fc from 'fast-check';
import { expect, it } from 'vitest';
import { planCheck } from '../../../src/check/plan.ts';
import { defaultFunctionSettings } from '../../../src/engine/pipeline/function-settings.ts';
import { checkFiles, composing } from '../../support/check.ts';
import { autoReady, bundleOf, composition, emit, managed, templateStep, yaml } from '../../support/manifests.ts';
import { liveResource, liveXr, snapshotOf } from '../../support/snapshots.ts';

const idOf = (key) =>
  `{{ dig \`resources\` \`${key}\` \`resource\` \`status\` \`atProvider\` \`id\` \`none\` $.observed }}`;
const nested = { apiVersion: 'example.org/v1', kind: 'XNet', spec: {} };
const filesOf = (keys, innerKeys) => ({
  'app.yaml': composing(emit('net', nested), ...keys.map((key) => managed(key, { id: idOf('a') }))),
  'net.yaml': composition([templateStep(...innerKeys.map((key) => managed(key, { id: idOf(key) }))), autoReady], {
    kind: 'XNet',
  }),
});

/** The ways in which a resource can say whose it is. */
const OWNERSHIPS = {
  reference: () => ({}),
  label: ({ metadata }) => ({ ownerReferences: undefined, labels: { 'crossplane.io/composite': metadata.name } }),
  both: ({ metadata }) => ({ labels: { 'crossplane.io/composite': metadata.name } }),
  name: ({ metadata }) => ({ ownerReferences: undefined, generateName: `${metadata.name}-` }),
};
const managedFields = [
  {
    manager: 'apiextensions.crossplane.io/composed/1',
    operation: 'Apply',
    apiVersion: 'db.example.org/v1',
    time: 'then',
    fieldsV1: { 'f:spec': { 'f:forProvider': { 'f:old': {} } } },
  },
  {
    manager: 'provider',
    operation: 'Update',
    subresource: 'status',
    apiVersion: 'db.example.org/v1',
    fieldsV1: { 'f:status': { 'f:atProvider': {} } },
  },
];

const resources = fc.uniqueArray(
  fc.tuple(fc.constantFrom('a', 'b'), fc.constantFrom(...Object.keys(OWNERSHIPS)), fc.boolean()),
  { selector: ([key]) => key },
);
const fleets = fc
  .uniqueArray(
    fc.tuple(fc.constantFrom('shop', 'blog'), fc.constantFrom('red', 'blue'), resources, fc.option(resources)),
    {
      selector: ([name, namespace]) => name + namespace,
      minLength: 1,
    },
  )
  .map((xrs) =>
    xrs.flatMap(([name, namespace, own, inner]) => {
      const xr = liveXr(name, {}, { namespace, uid: name + namespace, managedFields });
      const net = liveResource(xr, 'net', nested);
      const of = (owner, listed, way) =>
        listed.map(([key, ownership, isManaged]) =>
          liveResource(owner, key, {
            metadata: { ...OWNERSHIPS[way ?? ownership](xr), ...(isManaged && { managedFields }) },
            spec: { forProvider: { old: true } },
            status: { atProvider: { id: `${owner.metadata.uid}-${key}` } },
          }),
        );
      return [xr, ...of(xr, own), ...(inner ? [net, ...of(net, inner, 'both')] : [])];
    }),
  )
  .chain((objects) => fc.shuffledSubarray(objects, { minLength: objects.length }));
const keys = fc.subarray(['a', 'b', 'c'], { minLength: 1 });

it('a check gives the report that it would with the whole export among its files', async () => {
  const comparable = ({ verdict, summary, cases, groups }) =>
    JSON.parse(
      JSON.stringify({ verdict, summary, groups, cases }, (field, value) =>
        ['drift', 'excerpt'].includes(field) ? undefined : value,
      ),
    );
  const property = fc.asyncProperty(fleets, keys, keys, async (objects, outer, inner) => {
    const [head, base] = [filesOf(outer, inner), filesOf(['a', 'b'], ['a', 'b'])];
    const text = yaml(...objects);
    const whole = { '@snapshot/fleet.yaml': text };
    const expected = await checkFiles({ ...head, ...whole }, { ...base, ...whole }, { isSearched: false });
    expect(comparable(await checkFiles(head, base, { snapshot: { 'fleet.yaml': text }, isSearched: false }))).toEqual(
      comparable(expected),
    );
  });
  await fc.assert(property, { seed: 19, numRuns: 25 });
});

it('a plan has no composed resource of a snapshot', async () => {
  const shop = liveXr('shop');
  const snapshot = await snapshotOf({ 'fleet.yaml': [shop, liveResource(shop, 'a', { spec: { marked: true } })] });
  const plan = await planCheck({
    head: bundleOf(filesOf(['a'], ['a'])),
    snapshots: [snapshot],
    settings: defaultFunctionSettings,
  });
  expect(plan.pairs[0].head.scenario.manifests).toHaveLength(1);
  expect(JSON.stringify([...snapshot.files.values()])).not.toContain('marked');
});
