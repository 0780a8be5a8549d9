import { isDefinition } from '../../engine/crossplane.ts';
import { scopeOf } from '../../engine/definition.ts';
import { type JsonObject, listAt, objectAt, stringAt } from '../../manifests/json.ts';

const text = { type: 'string' };
const time = { ...text, format: 'date-time' };
const anything = { type: 'object' };
const listOf = (items: JsonObject): JsonObject => ({ type: 'array', items });
const choice = (values: readonly string[], fallback: string): JsonObject => ({
  ...text,
  enum: values,
  ...(fallback !== '' && { default: fallback }),
});

function record(required: readonly string[], optional: JsonObject = {}): JsonObject {
  return { required, properties: { ...Object.fromEntries(required.map((name) => [name, text])), ...optional } };
}

const selector = {
  required: ['matchLabels'],
  properties: { matchLabels: { type: 'object', additionalProperties: text } },
};
const CONDITIONS = listOf(
  record(['lastTransitionTime', 'reason', 'status', 'type'], {
    lastTransitionTime: time,
    message: text,
    observedGeneration: { type: 'integer' },
  }),
);

/** The schema of one version of a CRD, or of the CRD that an XRD gives for its XR or its claim. */
export function versionSchema(definition: JsonObject, kind: string, version: string): JsonObject | undefined {
  const entry = listAt(definition, 'spec', 'versions').find((found) => stringAt(found, 'name') === version);
  const written = objectAt(entry, 'schema', 'openAPIV3Schema');
  if (written === undefined || !isDefinition(definition)) return written;
  const extended = (section: string, own: JsonObject): JsonObject => ({
    required: listAt(written, 'properties', section, 'required'),
    properties: { ...objectAt(written, 'properties', section, 'properties'), ...own },
  });
  const status = {
    conditions: CONDITIONS,
    lastHandledReconcileAt: text,
    ...(scopeOf(definition) === 'LegacyCluster' && {
      connectionDetails: record([], { lastPublishedTime: time }),
      claimConditionTypes: listOf(text),
    }),
  };
  return {
    required: ['spec'],
    properties: { spec: extended('spec', machineryOf(definition, kind)), status: extended('status', status) },
  };
}

/** Crossplane's own fields of `spec`. Which there are depends on the release of the tool, so this has those of all. */
function machineryOf(xrd: JsonObject, kind: string): JsonObject {
  const isClaim = kind !== stringAt(xrd, 'spec', 'names', 'kind');
  const selection = {
    compositionRef: record(['name']),
    compositionSelector: selector,
    compositionRevisionRef: record(['name']),
    compositionRevisionSelector: selector,
    compositionUpdatePolicy: choice(
      ['Automatic', 'Manual'],
      isClaim ? '' : stringAt(xrd, 'spec', 'defaultCompositionUpdatePolicy'),
    ),
  };
  if (isClaim) {
    return {
      ...selection,
      compositeDeletePolicy: choice(
        ['Background', 'Foreground'],
        stringAt(xrd, 'spec', 'defaultCompositeDeletePolicy'),
      ),
      publishConnectionDetailsTo: anything,
      resourceRef: record(['apiVersion', 'kind', 'name']),
      writeConnectionSecretToRef: record(['name']),
    };
  }
  const common = {
    ...selection,
    resourceRefs: listOf(record(['apiVersion', 'kind'], { name: text, namespace: text })),
  };
  if (scopeOf(xrd) !== 'LegacyCluster') return { crossplane: record([], common) };
  return {
    ...common,
    claimRef: record(['apiVersion', 'kind', 'namespace', 'name']),
    environmentConfigRefs: listOf(anything),
    publishConnectionDetailsTo: anything,
    writeConnectionSecretToRef: record(['name', 'namespace']),
  };
}
