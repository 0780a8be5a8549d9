import { bucket, cloud, copy, database, NAMESPACE, pair, templates } from './kit.ts';

const inResourcesMode = (...resources) => ({ composition: { mode: 'Resources', pipeline: undefined, resources } });
const entry = (name, kind, forProvider, ...patches) => ({ name, base: cloud(kind, forProvider), patches });
const sized = copy('spec.size', 'spec.forProvider.size');
const store = (forProvider = {}, ...patches) => entry('database', 'Database', forProvider, sized, ...patches);
const files = (forProvider = { region: 'north' }, ...patches) => entry('bucket', 'Bucket', forProvider, ...patches);
const onOne = (name, base, edits) => pair(name, { crossplane: 1, flavour: 'legacy', ...base }, edits);
const both = inResourcesMode(store(), files());

const mapped = copy('spec.size', 'spec.forProvider.tier', { transforms: [{ type: 'map', map: { small: 'cold' } }] });
const required = copy('spec.region', 'spec.forProvider.region', { policy: { fromFieldPath: 'Required' } });
const keepingValues = copy('metadata.annotations', 'spec.forProvider.tags', {
  policy: { mergeOptions: { keepMapValues: true } },
});
const appending = copy('metadata.finalizers', 'spec.forProvider.zones', {
  policy: { mergeOptions: { appendSlice: true } },
});
const owned = (owner) => ({ xr: { annotations: { owner } } });
const detailed = (value) =>
  inResourcesMode({ ...store(), connectionDetails: [{ name: 'listener', type: 'FromValue', value }] });

/** `mode: Resources` and pipelines on Crossplane 1, and what Crossplane 2 makes of that version's files. */
export const versionOne = [
  onOne('v1-value-changed', both, { xr: { spec: { size: 'large' } } }),
  onOne('v1-entry-dropped', { ...both, flavour: 'claim' }, inResourcesMode(store())),
  onOne('v1-entry-renamed', both, inResourcesMode(store(), { ...files(), name: 'files' })),
  onOne('v1-field-dropped', inResourcesMode(store({ zone: 'a' })), inResourcesMode(store())),
  onOne('v1-patch-fails', inResourcesMode(store({}, mapped), files({}, sized)), { xr: { spec: { size: 'large' } } }),
  onOne('v1-patch-fails-beside-deletion', inResourcesMode(store({}, mapped), files()), {
    ...inResourcesMode(store({}, mapped)),
    xr: { spec: { size: 'large' } },
  }),
  onOne(
    'v1-required-missing-in-new',
    inResourcesMode(store()),
    inResourcesMode(store({ zone: 'b' }), files({}, required)),
  ),
  onOne('v1-required-missing-in-old', both, inResourcesMode(store(), files({ zone: 'b' }, required))),
  onOne('v1-merge-keeps-live-value', { ...inResourcesMode(store({}, keepingValues)), ...owned('red') }, owned('blue')),
  onOne(
    'v1-merge-appends-to-live',
    inResourcesMode(store({ zones: ['a'] }, appending)),
    inResourcesMode(store({ zones: ['b'] }, appending)),
  ),
  onOne(
    'v1-detail-changed',
    { ...detailed('5432'), xr: { crossplane: { writeConnectionSecretToRef: { name: 'PAIR', namespace: NAMESPACE } } } },
    detailed('3306'),
  ),
  onOne('v1-moved-to-pipeline', both, { composition: {} }),
  onOne('v1-moved-under-other-key', inResourcesMode(store(), { ...files(), name: 'files' }), { composition: {} }),
  onOne('v1-pipeline-drops-resource', { flavour: 'claim' }, { pipeline: templates(database({ zone: 'b' })) }),
  onOne(
    'v1-pipeline-drops-field',
    { pipeline: templates(database({ zone: 'b' }), bucket()) },
    { pipeline: templates(database(), bucket()) },
  ),
  pair('v2-given-resources-mode', {}, both),
  pair(
    'v2-given-environment',
    {},
    { composition: { environment: { environmentConfigs: [{ ref: { name: 'PAIR' } }] } } },
  ),
];
