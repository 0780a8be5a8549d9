import { bucket, cloud, composition, database, emit, GROUP, NAMESPACE, pair, templates, version } from './kit.ts';

const full = templates(database(), bucket());
const lean = templates(database());
const paused = { annotations: { 'crossplane.io/paused': 'true' } };
const leanOne = (labels) => composition(lean, { name: 'PAIR-lean', labels });
const selecting = (tier) => ({ crossplane: { compositionSelector: { matchLabels: { tier } } } });
const tiers = { composition: { labels: { tier: 'full' } }, more: [leanOne({ tier: 'lean' })], xr: selecting('full') };
const defaultTo = (name) => ({ xrd: { defaultCompositionRef: { name } } });
const referring = (name) => ({ xr: { crossplane: { compositionRef: { name } } } });
const manual = (name) => ({
  xr: { crossplane: { compositionUpdatePolicy: 'Manual', compositionRevisionRef: name && { name } } },
});
const automatic = { xr: { crossplane: { compositionUpdatePolicy: 'Automatic' } } };
const onChannel = (channel) => ({
  xr: {
    crossplane: { compositionUpdatePolicy: 'Automatic', compositionRevisionSelector: { matchLabels: { channel } } },
  },
});
const labelled = (channel) => ({ composition: { labels: { channel } } });
const versions = (referenceable) => ({
  xrd: { versions: ['v1', 'v2'].map((name) => version(name, { referenceable: name === referenceable })) },
});

const revision = (name, number, pipeline, labels = {}) => ({
  apiVersion: 'apiextensions.crossplane.io/v1',
  kind: 'CompositionRevision',
  metadata: { name, labels: { 'crossplane.io/composition-name': 'PAIR', ...labels } },
  spec: { ...composition(pipeline).spec, revision: number },
});
const history = [
  revision('PAIR-full', 2, full, { channel: 'stable' }),
  revision('PAIR-lean', 3, lean, { channel: 'beta' }),
];

const observed = (key, kind, forProvider, namespace) =>
  cloud(kind, forProvider, {
    metadata: {
      name: `PAIR-live-${key}`,
      namespace,
      labels: { 'crossplane.io/composite': 'PAIR' },
      annotations: { 'crossplane.io/composition-resource-name': key },
    },
  });
const network = emit('network', cloud('Network', { range: '10.0.0.0/16' }));

function strictDatabase(forProvider) {
  const spec = { type: 'object', properties: { forProvider: { type: 'object', properties: forProvider } } };
  const status = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  const openAPIV3Schema = { type: 'object', properties: { spec, status } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `vaults.store.${GROUP}` },
    spec: {
      group: `store.${GROUP}`,
      names: { kind: 'Vault', plural: 'vaults' },
      scope: 'Cluster',
      versions: [
        { name: 'v1', served: true, storage: true, subresources: { status: {} }, schema: { openAPIV3Schema } },
      ],
    },
  };
}
const vault = (forProvider) => emit('vault', { apiVersion: `store.${GROUP}/v1`, kind: 'Vault', spec: { forProvider } });
const strict = (fields) => ({ flavour: 'cluster', more: [strictDatabase(fields)] });
const tiered = strict({ tier: { type: 'string', enum: ['hot', 'cold'], default: 'hot' }, days: { type: 'integer' } });
const liveVault = { ...observed('vault', 'Vault', { tier: 'hot' }), apiVersion: `store.${GROUP}/v1` };

/** What an XR has chosen, been pinned to or been given before the change. */
export const past = [
  pair('renamed-under-claim', { flavour: 'claim' }, { composition: { name: 'PAIR-new' } }),
  pair('renamed-under-selector', tiers, { composition: { name: 'PAIR-new', labels: { tier: 'full' } } }),
  pair('renamed-with-reference', referring('PAIR'), { composition: { name: 'PAIR-new' }, ...referring('PAIR-new') }),
  pair(
    'renamed-with-default',
    { flavour: 'legacy', ...defaultTo('PAIR') },
    { composition: { name: 'PAIR-new' }, ...defaultTo('PAIR-new') },
  ),
  pair('composition-gone', { flavour: 'cluster' }, { composition: null }),
  pair('default-moved', { ...defaultTo('PAIR'), more: [leanOne()] }, defaultTo('PAIR-lean')),
  pair(
    'default-moved-claim',
    { flavour: 'claim', ...defaultTo('PAIR'), more: [leanOne()] },
    { ...defaultTo('PAIR-lean'), pipeline: templates(database({ zone: 'b' }), bucket()) },
  ),
  pair(
    'enforced-later',
    { ...referring('PAIR'), more: [leanOne()] },
    { xrd: { enforcedCompositionRef: { name: 'PAIR-lean' } } },
  ),
  pair('reference-moved', { ...referring('PAIR'), more: [leanOne()] }, referring('PAIR-lean')),
  pair('reference-moved-claim', { flavour: 'claim', ...referring('PAIR'), more: [leanOne()] }, referring('PAIR-lean')),
  pair('reference-removed', { ...referring('PAIR'), ...defaultTo('PAIR-lean'), more: [leanOne()] }, { xr: {} }),
  pair('selector-moved', tiers, { xr: selecting('lean') }),
  pair('selector-moved-claim', { flavour: 'claim', ...tiers }, { xr: selecting('lean') }),
  pair(
    'labels-swapped',
    { flavour: 'legacy', ...tiers },
    { composition: { labels: { tier: 'lean' } }, more: [leanOne({ tier: 'full' })] },
  ),
  pair('written-at-old-version', { ...versions('v2'), composition: { at: 'v2' } }, { pipeline: lean }),
  pair(
    'written-at-old-version-claim',
    { flavour: 'claim', ...versions('v2'), composition: { at: 'v2' } },
    { xr: { spec: { size: 'large' } } },
  ),
  pair('written-at-new-version', versions('v1'), { xr: { at: 'v2' } }),
  pair('referenceable-moved-alone', { flavour: 'legacy', ...versions('v1') }, versions('v2')),
  pair('referenceable-moved-new-name', versions('v1'), {
    ...versions('v2'),
    more: [composition(lean, { name: 'PAIR-v2', at: 'v2' })],
  }),
  pair('pause-lifted-alone', { xr: paused }, { xr: {} }),
  pair(
    'pause-lifted-with-edit',
    { flavour: 'legacy', xr: paused },
    { xr: { spec: { size: 'large' } }, pipeline: lean },
  ),
  pair('pause-lifted-claim', { flavour: 'claim', xr: paused }, { xr: {}, pipeline: lean }),
  pair('pause-kept', { xr: paused }, { pipeline: lean }),
  pair('pause-begun', { flavour: 'cluster' }, { xr: paused, pipeline: lean }),
  pair('manual-without-name', manual(), { pipeline: lean }),
  pair(
    'manual-by-default',
    { flavour: 'legacy', xrd: { defaultCompositionUpdatePolicy: 'Manual' } },
    { pipeline: lean },
  ),
  pair('manual-xr-edited', manual(), { pipeline: lean, xr: { ...manual().xr, spec: { size: 'large' } } }),
  pair('manual-lifted', manual(), { ...automatic, pipeline: lean }),
  pair('pin-kept', { ...manual('PAIR-full'), more: history }, { pipeline: templates(bucket()) }),
  pair('pin-to-leaner', { ...manual('PAIR-full'), more: history }, manual('PAIR-lean')),
  pair('pin-to-fuller', { flavour: 'legacy', ...manual('PAIR-lean'), more: history }, manual('PAIR-full')),
  pair(
    'pin-lifted',
    { ...manual('PAIR-full'), pipeline: templates(database({ zone: 'b' })), more: history },
    automatic,
  ),
  pair('pin-set', { ...automatic, more: history }, manual('PAIR-lean')),
  pair(
    'channel-left-behind',
    { ...onChannel('stable'), ...labelled('stable') },
    { ...labelled('beta'), pipeline: lean },
  ),
  pair('channel-followed', { flavour: 'legacy', ...onChannel('stable'), ...labelled('stable') }, { pipeline: lean }),
  pair('channel-switched', { ...onChannel('stable'), more: history }, onChannel('beta')),
  pair(
    'channel-promoted',
    { ...onChannel('stable'), ...labelled('dev'), pipeline: lean, more: [history[0]] },
    labelled('stable'),
  ),
  pair('channel-empty', { ...onChannel('stable'), ...labelled('stable') }, onChannel('nightly')),
  pair(
    'observed-stray',
    { more: [observed('network', 'Network', { range: '10.0.0.0/16' }, NAMESPACE)] },
    { pipeline: templates(database({ zone: 'b' }), bucket()) },
  ),
  pair(
    'observed-stray-legacy',
    { flavour: 'legacy', more: [observed('archive', 'Bucket', { region: 'south' })] },
    { xr: { spec: { size: 'large' } } },
  ),
  pair(
    'observed-stray-adopted',
    { flavour: 'cluster', more: [observed('network', 'Network', { range: '10.0.0.0/16' })] },
    { pipeline: templates(database(), bucket(), network) },
  ),
  pair(
    'observed-drifted',
    { more: [observed('database', 'Database', { size: 'huge' }, NAMESPACE)] },
    { pipeline: lean },
  ),
  pair(
    'observed-late-field',
    { more: [observed('database', 'Database', { size: 'small', zone: 'a' }, NAMESPACE)] },
    { pipeline: templates(database({ zone: 'b' }), bucket()) },
  ),
  pair('observed-paused', { xr: paused, more: [observed('network', 'Network', {}, NAMESPACE)] }, { xr: {} }),
  pair(
    'refused-then-dropped',
    { ...tiered, pipeline: templates(database(), vault({ tier: 'warm' })) },
    { pipeline: lean },
  ),
  pair(
    'refused-live-then-dropped',
    { ...tiered, pipeline: templates(database(), vault({ tier: 'warm' })), more: [...tiered.more, liveVault] },
    { pipeline: lean },
  ),
  pair(
    'refused-then-mended',
    { ...tiered, pipeline: templates(database(), vault({ tier: 'warm' })) },
    { pipeline: templates(database(), vault({ tier: 'cold' })) },
  ),
  pair(
    'refused-beside-deletion',
    { ...tiered, pipeline: templates(database(), bucket(), vault({})) },
    { pipeline: templates(database({ zone: 'b' }), vault({ tier: 'warm' })) },
  ),
  pair(
    'refused-unknown-field',
    { ...tiered, pipeline: templates(vault({ days: 7 })) },
    { pipeline: templates(vault({ dayz: 7 })) },
  ),
  pair(
    'crd-default-returns',
    { ...tiered, pipeline: templates(vault({ tier: 'cold' })) },
    { pipeline: templates(vault({})) },
  ),
];
