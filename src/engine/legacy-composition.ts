import { nativeMetadata } from '../functions/native-input.ts';
import type { State } from '../functions/protocol.ts';
import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  objectAt,
  stringAt,
  valueAt,
  without,
} from '../manifests/json.ts';
import type { Path } from '../support/location.ts';

const environmentStep = 'environment-configs';
/** Before a user's own steps, one of which may have that name. */
const pipelineEnvironmentStep = 'spec.environment';
const patchStep = 'patch-and-transform';

/**
 * A `mode: Resources` Composition as a pipeline that does what Crossplane v1 did with it. What the API server or
 * Crossplane defaulted is spelled out, because the functions default little. Anything malformed is passed on as it is,
 * for them to report.
 */
export function toPipeline(composition: JsonObject): JsonObject {
  const spec = objectAt(composition, 'spec') ?? {};
  const pipeline = [...fetchSteps(objectAt(spec, 'environment') ?? {}), patchAndTransformStep(spec)];
  const others = without(spec, 'resources', 'patchSets', 'environment');
  return { ...composition, spec: { ...others, mode: 'Pipeline', pipeline } };
}

/**
 * Where a part of a generated step's input is in the original Composition. A field that was defaulted is not there;
 * the nearest parent that is stands for it.
 */
export function legacyPathOf(step: string, pathInInput: Path): Path {
  if (step !== patchStep) return ['spec', 'environment', ...pathInInput.slice(1)];
  const isMergePolicy = pathInInput.at(-2) === 'policy' && pathInInput.at(-1) === 'toFieldPath';
  return ['spec', ...(isMergePolicy ? pathInInput.with(-1, 'mergeOptions') : pathInInput)];
}

/** Up to v1.17, a pipeline too started with `spec.environment` in its context. Its `patches` did nothing there. */
export function environmentSteps(composition: JsonObject): JsonObject[] {
  const environment = objectAt(composition, 'spec', 'environment');
  return environment ? [{ ...fetchStep(environment), step: pipelineEnvironmentStep }] : [];
}

/** The keys of the templates in `spec.resources`, in order, and whether any has no name. */
export function templatesOf(composition: JsonObject): { readonly keys: string[]; readonly isUnnamed: boolean } {
  const names = listAt(composition, 'spec', 'resources').map((template) => stringAt(template, 'name'));
  return { keys: names.map((name, index) => name || unnamedKey(index)), isUnnamed: names.includes('') };
}

/** Unlike a function, a patch can write to the XR's `spec` and `metadata`. */
export function writtenToComposite(desired: State | undefined): JsonObject {
  return without(desired?.composite?.resource ?? {}, 'apiVersion', 'kind', 'status');
}

function unnamedKey(index: number): string {
  return `resource-${index}`;
}

function fetchSteps(environment: JsonObject): JsonObject[] {
  return environment.defaultData == null && environment.environmentConfigs == null ? [] : [fetchStep(environment)];
}

function fetchStep(environment: JsonObject): JsonObject {
  const { defaultData, environmentConfigs } = environment;
  const resolution = valueAt(environment, 'policy', 'resolution');
  const spec = present({ defaultData, environmentConfigs, policy: resolution && { resolution } });
  return stepOf(environmentStep, { apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1', kind: 'Input', spec });
}

function patchAndTransformStep(spec: JsonObject): JsonObject {
  const environmentPatches = each(valueAt(spec, 'environment', 'patches'), convertPatch);
  const input = present({
    apiVersion: 'pt.fn.crossplane.io/v1beta1',
    kind: 'Resources',
    environment: environmentPatches && { patches: environmentPatches },
    patchSets: each(spec.patchSets, (set) => present({ ...set, patches: each(set.patches, convertPatch) })),
    resources: each(spec.resources, convertResource),
  });
  return stepOf(patchStep, input);
}

function stepOf(step: string, input: JsonObject): JsonObject {
  return { step, functionRef: { name: `function-${step}` }, input: { ...input, metadata: nativeMetadata } };
}

function convertResource(resource: JsonObject, index: number): JsonObject {
  return present({
    ...resource,
    name: resource.name ?? unnamedKey(index),
    // The API server reads the base as an object, and keeps no `metadata` that is null.
    base: changed(resource.base, present),
    patches: each(resource.patches, convertPatch),
    connectionDetails: each(resource.connectionDetails, convertConnectionDetail),
    readinessChecks: each(resource.readinessChecks, convertReadinessCheck),
  });
}

function convertPatch(patch: JsonObject): JsonObject {
  return present({
    ...patch,
    type: patch.type ?? 'FromCompositeFieldPath',
    transforms: each(patch.transforms, convertTransform),
    policy: changed(patch.policy, convertPolicy),
  });
}

function convertPolicy({ fromFieldPath, mergeOptions }: JsonObject): JsonObject {
  if (!isObject(mergeOptions)) return present({ fromFieldPath });
  const objects = mergeOptions.keepMapValues === true ? 'MergeObjects' : 'ForceMergeObjects';
  return present({
    fromFieldPath,
    toFieldPath: mergeOptions.appendSlice === true ? `${objects}AppendArrays` : objects,
  });
}

// The type that each field implies. The first that is present wins, and the default of a cluster comes first.
const transformTypes = { string: 'string', math: 'math' };
const mathTypes = { multiply: 'Multiply', clampMin: 'ClampMin', clampMax: 'ClampMax' };
const stringTypes = { fmt: 'Format', convert: 'Convert', regexp: 'Regexp' };
const detailTypes = {
  value: 'FromValue',
  fromConnectionSecretKey: 'FromConnectionSecretKey',
  fromFieldPath: 'FromFieldPath',
};

function typed(object: JsonObject, typesByField: Readonly<Record<string, string>>): JsonObject {
  const implied = Object.entries(typesByField).find(([field]) => object[field] != null)?.[1];
  return present({ ...object, type: object.type ?? implied });
}

function convertTransform(transform: JsonObject): JsonObject {
  const convertPattern = (pattern: JsonObject): JsonObject => ({ ...pattern, type: pattern.type ?? 'literal' });
  return present({
    ...typed(transform, transformTypes),
    math: changed(transform.math, (math) => typed(math, mathTypes)),
    string: changed(transform.string, (string) => typed(string, stringTypes)),
    match: changed(transform.match, (match) => present({ ...match, patterns: each(match.patterns, convertPattern) })),
  });
}

function convertConnectionDetail(detail: JsonObject): JsonObject {
  const converted = typed(detail, detailTypes);
  const key = converted.type === 'FromConnectionSecretKey' ? detail.fromConnectionSecretKey : undefined;
  return present({ ...converted, name: detail.name ?? key });
}

function convertReadinessCheck(check: JsonObject): JsonObject {
  const withDefaults = (condition: JsonObject): JsonObject => ({
    type: 'Ready',
    status: 'True',
    ...present(condition),
  });
  return present({ ...check, matchCondition: changed(check.matchCondition, withDefaults) });
}

function changed(value: Json | undefined, change: (object: JsonObject) => JsonObject): Json | undefined {
  return isObject(value) ? change(value) : value;
}

function each(list: Json | undefined, change: (item: JsonObject, index: number) => JsonObject): Json | undefined {
  return isList(list) ? list.map((item, index) => (isObject(item) ? change(item, index) : item)) : list;
}

/** Leaves out the fields that are absent or null. */
function present(fields: Readonly<Record<string, Json | undefined>>): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter((entry): entry is [string, Json] => entry[1] != null));
}
