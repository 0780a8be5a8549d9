import {
  bucket,
  composition,
  database,
  functionOf,
  GROUP,
  pair,
  readyStep,
  templateStep,
  templates,
  text,
  version,
  xrd,
} from './kit.ts';

const schema = (options) => ({ xrd: { versions: [version('v1', options)] } });
const rule = (source) => schema({ spec: { 'x-kubernetes-validations': [{ rule: source }] } });
const field = (definition) => schema({ fields: { extra: definition } });
const steps = templates(database(), bucket());
const renamed = { ...xrd('cluster'), metadata: { name: `applications.${GROUP}` } };
const declared = (packageName) => [
  {
    ...functionOf('PAIR-templates', 'go-templating', 'v0.12.2'),
    ...(packageName && { spec: { package: packageName } }),
  },
];
const ownFunction = { pipeline: [templateStep([database()], 'PAIR-templates')], more: declared() };

/** XRDs, Compositions, Functions and XRs as objects that the API server may refuse. */
export const definitions = [
  pair('xrd-gone-cluster', { flavour: 'cluster' }, { xrd: null }),
  pair('xrd-gone-legacy', { flavour: 'legacy' }, { xrd: null }),
  pair('xrd-gone-claim', { flavour: 'claim' }, { xrd: null }),
  pair('xrd-gone-namespaced', {}, { xrd: null }),
  pair(
    'xrd-gone-with-all',
    { flavour: 'cluster' },
    { xrd: null, composition: null, xr: null, more: [xrd('cluster', 'XOther')] },
  ),
  pair('xrd-name-not-plural', { flavour: 'cluster' }, { xrd: null, more: [renamed] }),
  pair('xrd-kind-changed', { flavour: 'cluster' }, { xrd: { names: { kind: 'XService', plural: 'xapps' } } }),
  pair('xrd-short-name-added', {}, { xrd: { names: { kind: 'XApp', plural: 'xapps', shortNames: ['xa'] } } }),
  pair('xrd-scope-changed', { flavour: 'cluster' }, { xrd: { scope: 'Namespaced' } }),
  pair(
    'xrd-claim-plural-changed',
    { flavour: 'claim' },
    { xrd: { claimNames: { kind: 'App', plural: 'applications' } } },
  ),
  pair('xrd-claims-offered', { flavour: 'legacy' }, { xrd: { claimNames: { kind: 'App', plural: 'apps' } } }),
  pair('xrd-claim-named-as-xr', { flavour: 'legacy' }, { xrd: { claimNames: { kind: 'XApp', plural: 'apps' } } }),
  pair('xrd-secret-keys-in-v2', { flavour: 'cluster' }, { xrd: { connectionSecretKeys: ['host'] } }),
  pair(
    'xrd-enforced-changed',
    {
      xrd: { enforcedCompositionRef: { name: 'PAIR' } },
      more: [composition(templates(database()), { name: 'PAIR-lean' })],
    },
    { xrd: { enforcedCompositionRef: { name: 'PAIR-lean' } } },
  ),
  pair('xrd-unknown-field', {}, { xrd: { defaultComposition: { name: 'PAIR' } } }),
  pair('xrd-unserved-claim', { flavour: 'claim' }, { xrd: { versions: [version('v1', { served: false })] } }),
  pair(
    'xrd-old-version-unserved',
    { xrd: { versions: [version('v1'), version('v1beta1', { referenceable: false })] } },
    { xrd: { versions: [version('v1'), version('v1beta1', { referenceable: false, served: false })] } },
  ),
  pair('xrd-both-referenceable', { flavour: 'legacy' }, { xrd: { versions: [version('v1beta1'), version('v1')] } }),
  pair('xrd-none-referenceable', {}, { xrd: { versions: [version('v1', { referenceable: false })] } }),
  pair('xrd-version-added', {}, { xrd: { versions: [version('v1'), version('v2', { referenceable: false })] } }),
  pair(
    'xrd-stored-version-dropped',
    { flavour: 'cluster' },
    { xrd: { versions: [version('v2')] }, composition: { at: 'v2' }, xr: { at: 'v2' } },
  ),
  pair('xrd-type-misspelt', {}, field({ type: 'strnig' })),
  pair('xrd-array-without-items', { flavour: 'claim' }, field({ type: 'array' })),
  pair('xrd-default-of-wrong-type', {}, field({ type: 'integer', default: 'three' })),
  pair('xrd-default-outside-enum', { flavour: 'cluster' }, field({ ...text, enum: ['a', 'b'], default: 'c' })),
  pair('xrd-pattern-lookahead', {}, field({ ...text, pattern: '^(?!admin).*$' })),
  pair('xrd-unique-items', {}, field({ type: 'array', items: text, uniqueItems: true })),
  pair('xrd-map-and-properties', {}, field({ type: 'object', properties: { a: text }, additionalProperties: text })),
  pair(
    'xrd-list-key-optional',
    {},
    field({
      type: 'array',
      'x-kubernetes-list-type': 'map',
      'x-kubernetes-list-map-keys': ['id'],
      items: { type: 'object', properties: { id: text } },
    }),
  ),
  pair('xrd-int-or-string', {}, field({ 'x-kubernetes-int-or-string': true })),
  pair('xrd-rule-syntax', {}, rule('self.size ==')),
  pair('xrd-rule-types', { flavour: 'legacy' }, rule('!has(self.count) || self.count > "1"')),
  pair('xrd-rule-unknown-field', { flavour: 'claim' }, rule('has(self.zone) || has(self.size)')),
  pair('xrd-rule-not-boolean', {}, rule('self.size')),
  pair('xrd-rule-sound', {}, rule('!has(self.count) || self.count < 10')),
  pair(
    'xr-immutable-field-edited',
    schema({ fields: { size: { ...text, 'x-kubernetes-validations': [{ rule: 'self == oldSelf' }] } } }),
    { xr: { spec: { size: 'large' } } },
  ),
  pair('xr-value-outside-enum', schema({ fields: { size: { ...text, enum: ['small'] } } }), {
    xr: { spec: { size: 'large' } },
  }),
  pair('xr-field-now-required', { flavour: 'cluster' }, schema({ spec: { required: ['region'] } })),
  pair(
    'xr-default-changed',
    { ...schema({ fields: { size: { ...text, default: 'small' } } }), xr: { spec: { count: 1 } } },
    schema({ fields: { size: { ...text, default: 'large' } } }),
  ),
  pair(
    'xr-default-added',
    { pipeline: templates(database({ region: '{{ $xr.spec.region | default `north` }}' })) },
    schema({ fields: { region: { ...text, default: 'south' } } }),
  ),
  pair('xr-gone', {}, { xr: null }),
  pair('xr-gone-claim', { flavour: 'claim' }, { xr: null }),
  pair('xr-renamed', { flavour: 'legacy' }, { xr: { name: 'PAIR-new' } }),
  pair('steps-of-one-name', { flavour: 'claim' }, { pipeline: [...steps, readyStep()] }),
  pair('steps-none', {}, { pipeline: [] }),
  pair('step-without-function', {}, { pipeline: [steps[0], { step: 'ready' }] }),
  pair('step-unknown-field', {}, { pipeline: [steps[0], { ...readyStep(), condition: 'true' }] }),
  pair('step-input-without-kind', {}, { pipeline: [steps[0], { ...readyStep(), input: { ttl: '1m' } }] }),
  pair(
    'step-secret-without-name',
    {},
    { pipeline: [steps[0], { ...readyStep(), credentials: [{ name: 'a', source: 'Secret' }] }] },
  ),
  pair(
    'composition-type-changed',
    { xrd: { versions: [version('v1'), version('v2', { referenceable: false })] } },
    { xrd: { versions: [version('v1', { referenceable: false }), version('v2')] }, composition: { at: 'v2' } },
  ),
  pair('function-without-registry', ownFunction, {
    more: declared('crossplane-contrib/function-go-templating:v0.12.2'),
  }),
  pair('function-without-tag', ownFunction, {
    more: declared('xpkg.crossplane.io/crossplane-contrib/function-go-templating'),
  }),
];
