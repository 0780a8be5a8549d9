import { stringify } from 'yaml';

export const yaml = (...documents) =>
  documents.map((document) => stringify(document, { version: '1.1', aliasDuplicateObjects: false })).join('---\n');

/** A bundle from paths to text, to a document, or to a list of documents. */
export function bundleOf(files) {
  return new Map(
    Object.entries(files)
      .filter(([, content]) => content !== undefined)
      .map(([path, content]) => [path, typeof content === 'string' ? content : yaml(...[content].flat())]),
  );
}

export function xr(spec = {}, metadata = {}, kind = 'XApp') {
  return { apiVersion: 'example.org/v1', kind, metadata: { name: 'shop', ...metadata }, spec };
}

export function composition(pipeline, { kind = 'XApp', name = kind.toLowerCase(), labels, ...spec } = {}) {
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name, labels },
    spec: { compositeTypeRef: { apiVersion: 'example.org/v1', kind }, mode: 'Pipeline', pipeline, ...spec },
  };
}

export function xrd({ spec = {}, status = {}, kind = 'XApp', group = 'example.org', version = 'v1', ...rest } = {}) {
  const properties = {
    spec: { type: 'object', properties: {}, ...spec },
    status: { type: 'object', properties: status },
  };
  return {
    apiVersion: `apiextensions.crossplane.io/${version}`,
    kind: 'CompositeResourceDefinition',
    metadata: { name: `${kind.toLowerCase()}s.${group}` },
    spec: {
      group,
      names: { kind, plural: `${kind.toLowerCase()}s` },
      versions: [
        { name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema: { type: 'object', properties } } },
      ],
      ...rest,
    },
  };
}

export function functionManifest(name, packageReference, annotations) {
  return {
    apiVersion: 'pkg.crossplane.io/v1',
    kind: 'Function',
    metadata: { name, annotations },
    spec: { package: packageReference },
  };
}

/** A go-templating step whose template is the given pieces, one after another. */
export function templateStep(...pieces) {
  return {
    step: 'resources',
    functionRef: { name: 'function-go-templating' },
    input: {
      apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
      kind: 'GoTemplate',
      source: 'Inline',
      inline: { template: `{{- $xr := .observed.composite.resource }}\n${pieces.join('\n')}` },
    },
  };
}

/** A step that loads one EnvironmentConfig by its name. */
export const environmentStep = (name) => ({
  step: 'environment',
  functionRef: { name: 'function-environment-configs' },
  input: {
    apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1',
    kind: 'Input',
    spec: { environmentConfigs: [{ type: 'Reference', ref: { name } }] },
  },
});

export const autoReady = { step: 'ready', functionRef: { name: 'function-auto-ready' } };

/** One document of a template. Actions inside strings survive, as long as they hold no quotes. */
export function emit(key, { apiVersion = 'db.example.org/v1', kind = 'Database', metadata = {}, ...content } = {}) {
  const annotations = { ...metadata.annotations, 'gotemplating.fn.crossplane.io/composition-resource-name': key };
  return `---\n${JSON.stringify({ apiVersion, kind, metadata: { ...metadata, annotations }, ...content }, null, 1)}`;
}

/** A managed resource in a template. */
export const managed = (key, forProvider = {}, { spec = {}, ...rest } = {}) =>
  emit(key, { ...rest, spec: { ...spec, forProvider } });

/** A composed resource as a cluster would export it. */
export function observed(key, { apiVersion = 'db.example.org/v1', kind = 'Database', metadata = {}, ...content } = {}) {
  const annotations = { ...metadata.annotations, 'crossplane.io/composition-resource-name': key };
  return { apiVersion, kind, metadata: { name: `live-${key}`, ...metadata, annotations }, ...content };
}
