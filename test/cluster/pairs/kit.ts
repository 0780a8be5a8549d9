import { stringify } from 'yaml';
import { overlay } from '../driver/objects.ts';
import type { Pair } from '../pair.ts';

// `PAIR` stands for the pair's name, so that no two pairs share a kind or a name and all can be played side by side.
// `CLOUD` stands for the provider's API version, which has namespaced kinds for namespaced XRs.

export const GROUP = 'PAIR.example.org';
export const NAMESPACE = 'team';
export const EXTERNAL_NAME = 'crossplane.io/external-name';
export const text = { type: 'string' };

const yaml = (document) => stringify(document, { version: '1.1', aliasDuplicateObjects: false, lineWidth: 0 });
export const isLegacy = (flavour) => flavour === 'legacy' || flavour === 'claim';

const FIELDS = { size: text, region: text, count: { type: 'integer' }, backup: { type: 'boolean' } };

export function version(name, { fields = {}, spec = {}, ...flags } = {}) {
  const properties = {
    spec: { type: 'object', properties: { ...FIELDS, ...fields }, ...spec },
    status: { type: 'object', properties: { address: text } },
  };
  return {
    name,
    served: true,
    referenceable: true,
    schema: { openAPIV3Schema: { type: 'object', properties } },
    ...flags,
  };
}

/** `flavour` is `namespaced`, `cluster`, `legacy` or `claim`. */
export function xrd(flavour, kind = 'XApp', spec = {}) {
  const plural = `${kind.toLowerCase()}s`;
  return {
    apiVersion: `apiextensions.crossplane.io/${isLegacy(flavour) ? 'v1' : 'v2'}`,
    kind: 'CompositeResourceDefinition',
    metadata: { name: `${plural}.${GROUP}` },
    spec: {
      group: GROUP,
      names: { kind, plural },
      scope: { namespaced: 'Namespaced', cluster: 'Cluster' }[flavour],
      claimNames: flavour === 'claim' ? { kind: 'App', plural: 'apps' } : undefined,
      versions: [version('v1')],
      ...spec,
    },
  };
}

export function composition(pipeline, { name = 'PAIR', labels, kind = 'XApp', at = 'v1', ...spec } = {}) {
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name, labels },
    spec: { compositeTypeRef: { apiVersion: `${GROUP}/${at}`, kind }, mode: 'Pipeline', pipeline, ...spec },
  };
}

/** `crossplane` has Crossplane's own fields, which go where the flavour keeps them. */
export function xr(flavour, { spec = { size: 'small' }, crossplane, at = 'v1', ...metadata } = {}) {
  const namespace = flavour === 'namespaced' || flavour === 'claim' ? NAMESPACE : undefined;
  return {
    apiVersion: `${GROUP}/${at}`,
    kind: flavour === 'claim' ? 'App' : 'XApp',
    metadata: { name: 'PAIR', namespace, ...metadata },
    spec: { ...spec, ...(isLegacy(flavour) ? crossplane : { crossplane }) },
  };
}

export const functionOf = (name, repository, release) => ({
  apiVersion: 'pkg.crossplane.io/v1',
  kind: 'Function',
  metadata: { name },
  spec: { package: `xpkg.crossplane.io/crossplane-contrib/function-${repository}:${release}` },
});

export const cloud = (kind, forProvider = {}, { spec, ...rest } = {}) => ({
  apiVersion: 'CLOUD',
  kind,
  ...rest,
  spec: { ...spec, forProvider },
});

/** One document of a template. A value written `<<pipeline>>` becomes an action without quotes around it. */
export function emit(key, resource) {
  const named = { metadata: { annotations: { 'gotemplating.fn.crossplane.io/composition-resource-name': key } } };
  return `---\n${yaml(overlay(resource, named)).replaceAll(/"?<<(.*?)>>"?/g, '{{ $1 }}')}`;
}

export const when = (condition, piece) => `{{- if ${condition} }}\n${piece}\n{{- end }}`;
export const onceReady = (key, piece) =>
  when(`eq (dig "resources" "${key}" dict $.observed | getResourceCondition "Ready").Status "True"`, piece);

export const templateStep = (pieces, name = 'function-go-templating') => ({
  step: 'templates',
  functionRef: { name },
  input: {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template: ['{{- $xr := .observed.composite.resource }}', ...pieces].join('\n') },
  },
});

export const patchStep = (resources, more = {}, name = 'function-patch-and-transform') => ({
  step: 'patches',
  functionRef: { name },
  input: { apiVersion: 'pt.fn.crossplane.io/v1beta1', kind: 'Resources', resources, ...more },
});

export const readyStep = (name = 'function-auto-ready') => ({ step: 'ready', functionRef: { name } });
export const templates = (...pieces) => [templateStep(pieces), readyStep()];
export const copy = (fromFieldPath, toFieldPath, more = {}) => ({
  type: 'FromCompositeFieldPath',
  fromFieldPath,
  toFieldPath,
  ...more,
});

export const database = (forProvider = {}, more = {}) =>
  emit('database', cloud('Database', { size: '{{ $xr.spec.size }}', ...forProvider }, more));
export const bucket = (forProvider = {}, more = {}) =>
  emit('bucket', cloud('Bucket', { region: 'north', ...forProvider }, more));

/** An XRD, a Composition and an XR, each with what the options add. `null` leaves one out. */
function documentsOf({ flavour = 'namespaced', pipeline = templates(database(), bucket()), more = [], ...parts }) {
  return [
    parts.xrd !== null && xrd(flavour, 'XApp', parts.xrd),
    parts.composition !== null && composition(pipeline, parts.composition),
    parts.xr !== null && xr(flavour, parts.xr),
    ...more,
  ].filter(Boolean);
}

/** The head has the base's options, except for those in `edits`. */
export function pair(name, base, edits): Pair {
  const filesOf = (options) => {
    const provider = (options.flavour ?? 'namespaced') === 'namespaced' ? 'cloud.m.example.org' : 'cloud.example.org';
    const filled = (content) => content.replaceAll('PAIR', name).replaceAll('CLOUD', `${provider}/v1`);
    return {
      'platform.yaml': filled(documentsOf(options).map(yaml).join('---\n')),
      ...(options.mocks && { 'crosscheck.yaml': yaml({ mocks: options.mocks }) }),
    };
  };
  return { name, crossplane: base.crossplane ?? 2, base: filesOf(base), head: filesOf({ ...base, ...edits }) };
}
