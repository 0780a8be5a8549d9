import { type JsonObject, own } from '../../../manifests/json.ts';
import { groupKindOf } from '../../../manifests/kubernetes.ts';

// The fields of Crossplane's own kinds, as JSON schemas. For 1.x they are those of any of its releases.

export type Major = 1 | 2;

export interface Kind {
  /** The API versions that a major release serves. */
  versions(major: Major): readonly string[];
  spec(major: Major): JsonObject;
}

const text = { type: 'string' };
const flag = { type: 'boolean' };
const count = { type: 'integer' };
const anything = { 'x-kubernetes-preserve-unknown-fields': true };
const anyObject = { type: 'object', ...anything };
const resource = { ...anyObject, 'x-kubernetes-embedded-resource': true };
const labels = { type: 'object', additionalProperties: text };

const choice = (...values: string[]): JsonObject => ({ ...text, enum: values });
const list = (items: JsonObject): JsonObject => ({ type: 'array', items });
const listBy = (key: string, items: JsonObject): JsonObject => ({
  ...list(items),
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': [key],
});
const fields = (required: JsonObject, optional: JsonObject = {}): JsonObject => ({
  type: 'object',
  required: Object.keys(required),
  properties: { ...required, ...optional },
});

const named = fields({ name: text });
const typeFields = { apiVersion: text, kind: text };

const names = fields(
  { kind: text, plural: text },
  { singular: text, listKind: text, shortNames: list(text), categories: list(text) },
);
const column = fields({ name: text, type: text, jsonPath: text }, { description: text, format: text, priority: count });
const scale = fields({ specReplicasPath: text, statusReplicasPath: text }, { labelSelectorPath: text });
const version = (major: Major): JsonObject =>
  fields(
    { name: text, served: flag, referenceable: flag },
    {
      schema: fields({}, { openAPIV3Schema: anyObject }),
      additionalPrinterColumns: list(column),
      deprecated: flag,
      deprecationWarning: { ...text, maxLength: 256 },
      ...(major === 2 && { subresources: fields({}, { scale }) }),
    },
  );
const service = fields({ name: text, namespace: text }, { path: text, port: count });
const clientConfig = fields({}, { url: text, service, caBundle: { ...text, format: 'byte' } });
const selector = fields(
  {},
  { matchLabels: labels, matchExpressions: list(fields({ key: text, operator: text }, { values: list(text) })) },
);
const definition = (major: Major): JsonObject =>
  fields(
    { group: text, names, versions: list(version(major)) },
    {
      claimNames: names,
      connectionSecretKeys: list(text),
      conversion: fields(
        { strategy: text },
        { webhook: fields({ conversionReviewVersions: list(text) }, { clientConfig }) },
      ),
      defaultCompositeDeletePolicy: choice('Background', 'Foreground'),
      defaultCompositionUpdatePolicy: choice('Automatic', 'Manual'),
      defaultCompositionRef: named,
      enforcedCompositionRef: named,
      metadata: fields({}, { labels, annotations: labels }),
      ...(major === 2 && {
        scope: choice('Namespaced', 'Cluster', 'LegacyCluster'),
        defaultCompositionRevisionSelector: selector,
      }),
    },
  );

const credential = fields(
  { name: text, source: choice('None', 'Secret') },
  { secretRef: fields({ name: text, namespace: text }) },
);
const requirement = (optional?: JsonObject): JsonObject =>
  listBy('requirementName', fields({ requirementName: text, ...typeFields }, optional));
const requirements = fields(
  {},
  {
    requiredResources: requirement({ name: text, namespace: text, matchLabels: labels }),
    requiredSchemas: requirement(),
  },
);
const pipeline = (major: Major): JsonObject => {
  // `if` is Crosscheck's extension, which has a diagnostic of its own.
  const optional = { input: resource, credentials: listBy('name', credential), if: anything };
  const step = fields({ step: text, functionRef: named }, { ...optional, ...(major === 2 && { requirements }) });
  return { ...listBy('step', step), ...(major === 2 && { minItems: 1, maxItems: 99 }) };
};

const transform = fields(
  { type: choice('map', 'match', 'math', 'string', 'convert') },
  { map: anyObject, match: anyObject, math: anyObject, string: anyObject, convert: anyObject },
);
const patchTypes = ['Composite', 'Environment'].flatMap((side) =>
  ['From', 'To'].flatMap((direction) => [`${direction}${side}FieldPath`, `Combine${direction}${side}`]),
);
const patches = list(
  fields(
    {},
    {
      type: choice(...patchTypes, 'PatchSet'),
      fromFieldPath: text,
      toFieldPath: text,
      patchSetName: text,
      combine: fields({ strategy: choice('string'), variables: list(anyObject) }, { string: fields({ fmt: text }) }),
      policy: fields({}, { fromFieldPath: choice('Optional', 'Required'), mergeOptions: anyObject }),
      transforms: list(transform),
    },
  ),
);
const connectionDetail = fields(
  {},
  {
    type: choice('FromConnectionSecretKey', 'FromFieldPath', 'FromValue'),
    name: text,
    fromConnectionSecretKey: text,
    fromFieldPath: text,
    value: text,
  },
);
const readinessCheck = fields(
  { type: choice('MatchString', 'MatchInteger', 'MatchCondition', 'MatchTrue', 'MatchFalse', 'NonEmpty', 'None') },
  { fieldPath: text, matchString: text, matchInteger: count, matchCondition: fields({}, { type: text, status: text }) },
);
const template = fields(
  { base: resource },
  { name: text, patches, connectionDetails: list(connectionDetail), readinessChecks: list(readinessCheck) },
);
const onlyIn1 = {
  mode: choice('Pipeline', 'Resources'),
  resources: list(template),
  patchSets: list(fields({ name: text, patches })),
  environment: anyObject,
  publishConnectionDetailsWithStoreConfigRef: named,
};
const composition = (major: Major): JsonObject =>
  fields(
    { compositeTypeRef: fields(typeFields) },
    {
      mode: choice('Pipeline'),
      pipeline: pipeline(major),
      writeConnectionSecretsToNamespace: text,
      ...(major === 1 && onlyIn1),
    },
  );

const functionSpec = (major: Major): JsonObject =>
  fields(
    { package: text },
    {
      packagePullPolicy: text,
      packagePullSecrets: list(fields({}, { name: text })),
      revisionActivationPolicy: text,
      revisionHistoryLimit: count,
      ignoreCrossplaneConstraints: flag,
      skipDependencyResolution: flag,
      commonLabels: labels,
      runtimeConfigRef: fields({ name: text }, typeFields),
      ...(major === 1 ? { controllerConfigRef: named } : { commonAnnotations: labels }),
    },
  );

const operation = fields({ pipeline: pipeline(2) }, { mode: choice('Pipeline'), retryLimit: count });
const repeatedOperation = (required: JsonObject, optional?: JsonObject): JsonObject =>
  fields(
    { ...required, operationTemplate: fields({ spec: operation }, { metadata: anyObject }) },
    {
      ...optional,
      concurrencyPolicy: choice('Allow', 'Forbid', 'Replace'),
      successfulHistoryLimit: count,
      failedHistoryLimit: count,
    },
  );
const newIn2 = (spec: JsonObject): Kind => ({
  versions: (major) => (major === 2 ? ['v1alpha1'] : []),
  spec: () => spec,
});

const KINDS: Readonly<Record<string, Kind>> = {
  'CompositeResourceDefinition.apiextensions.crossplane.io': {
    versions: (major) => (major === 2 ? ['v1', 'v2'] : ['v1']),
    spec: definition,
  },
  'Composition.apiextensions.crossplane.io': { versions: () => ['v1'], spec: composition },
  'Function.pkg.crossplane.io': { versions: () => ['v1', 'v1beta1'], spec: functionSpec },
  'ManagedResourceActivationPolicy.apiextensions.crossplane.io': newIn2(
    fields({ activate: { ...list(text), minItems: 1 } }),
  ),
  'Operation.ops.crossplane.io': newIn2(operation),
  'CronOperation.ops.crossplane.io': newIn2(repeatedOperation({ schedule: text }, { startingDeadlineSeconds: count })),
  'WatchOperation.ops.crossplane.io': newIn2(
    repeatedOperation({ watch: fields(typeFields, { namespace: text, matchLabels: labels }) }),
  ),
};

/** Nothing for an object that is not of Crossplane's own kinds. */
export function crossplaneKindOf(object: JsonObject): Kind | undefined {
  return own(KINDS, groupKindOf(object));
}

export function wholeSchema(kind: Kind, major: Major): JsonObject {
  return fields({ spec: kind.spec(major) }, { status: anything });
}
