import { FieldPathError, findField, parseFieldPath, setField } from '../../manifests/fieldpath.ts';
import { mergeObjects } from '../../manifests/fieldpath-merge.ts';
import { isList, isObject, type Json, type JsonObject, objectAt, stringAt } from '../../manifests/json.ts';
import type { FunctionHost } from '../function.ts';
import { quoteText } from '../quote.ts';
import { kcl } from '../releases/kcl.ts';
import { missesChange } from '../releases/missed-change.ts';
import { objectFrom } from '../typed-json.ts';
import { META_API_VERSION } from './api-version.ts';
import type { Spec } from './input.ts';
import { decode, type Meta } from './meta.ts';
import { allowsRepeatedKeys } from './older-releases.ts';
import { SOURCE } from './source.ts';
import { applyReadiness, type Desired, refuseOutput, takeKey } from './state.ts';

/** Applies a program's objects to the desired state, as `spec.target` says. Throws a `Fatal`. */
export function applyObjects(
  objects: readonly JsonObject[],
  spec: Spec,
  desired: Desired,
  meta: Meta,
  host: FunctionHost,
): void {
  const claimKey = allowsRepeatedKeys(host.pinned) ? takeKey : uniqueKeys();
  switch (spec.target) {
    case 'XR':
      for (const object of objects) desired.composite = patched(desired.composite, object, []);
      return;
    case 'Resources':
      addResources(objects, desired, claimKey);
      break;
    case 'PatchResources':
      for (const resource of spec.resources ?? []) {
        desired.resources.set(resource.name ?? '', { resource: objectAt(resource.base) ?? {} });
      }
      patchResources(objects, desired);
      break;
    case 'PatchDesired':
      patchResources(objects, desired);
      break;
    default:
      applyByKind(objects, desired, meta, claimKey);
      return;
  }
  if (objects.some((object) => takeKey(object).key !== stringAt(object, 'metadata', 'name')))
    missesChange(host, kcl.changes.keyForAllTargets, SOURCE);
  for (const [key, resource] of desired.resources) {
    const judged = applyReadiness(resource);
    if (judged !== resource && !missesChange(host, kcl.changes.readyForAllTargets, SOURCE))
      desired.resources.set(key, judged);
  }
}

function applyByKind(objects: readonly JsonObject[], desired: Desired, meta: Meta, claimKey: typeof takeKey): void {
  for (const object of objects) {
    if (['apiVersion', 'kind'].every((field) => stringAt(object, field) === desired.composite[field])) {
      const existing = decode('cannot get desired composite status', desired.composite.status, objectFrom);
      const incoming = decode('cannot get templated composite status', object.status, objectFrom);
      desired.composite = { ...desired.composite, status: mergeObjects(existing, incoming, {}) };
    } else if (object.apiVersion === META_API_VERSION) {
      meta.add(object, desired);
    } else {
      const { resource = object, ready } = applyReadiness({ resource: object });
      const claimed = claimKey(resource);
      desired.resources.set(claimed.key, { resource: claimed.object, ready });
    }
  }
}

/** An existing resource keeps the top-level fields that the object lacks, and loses its readiness. */
function addResources(objects: readonly JsonObject[], desired: Desired, claimKey: typeof takeKey): void {
  for (const { key, object } of objects.map(claimKey)) {
    desired.resources.set(key, { resource: { ...desired.resources.get(key)?.resource, ...object } });
  }
}

/** `takeKey`, refusing a key that it has given before. */
function uniqueKeys(): typeof takeKey {
  const owners = new Map<string, JsonObject>();
  const describe = (object: JsonObject): string =>
    `${stringAt(object, 'kind')}/${stringAt(object, 'metadata', 'name')}`;
  return (object) => {
    const taken = takeKey(object);
    const owner = owners.get(taken.key);
    if (owner) {
      refuseOutput(
        `multiple composed resources with name ${quoteText(taken.key)} returned: ${describe(owner)} and ${describe(object)}. ` +
          'Set different metadata.name or metadata.annotations."krm.kcl.dev/composition-resource-name" to distinguish them.',
      );
    }
    owners.set(taken.key, object);
    return taken;
  };
}

function patchResources(objects: readonly JsonObject[], { resources }: Desired): void {
  const patches = objects.map(takeKey);
  const matched = patches.filter(({ key }) => resources.has(key)).length;
  if (matched < patches.length)
    refuseOutput(`failed to match all resources, found ${matched} / ${patches.length} patches`);
  for (const { key, object } of patches) {
    const { resource = {}, ready } = resources.get(key) ?? {};
    resources.set(key, { resource: patched(resource, object, ['apiVersion', 'kind', 'metadata.name']), ready });
  }
}

/**
 * Writes each scalar of a patch at its path. Upstream builds that path as text, so a key with dots in it becomes
 * nested fields, except in labels and annotations.
 */
function patched(target: JsonObject, patch: JsonObject, skipped: readonly string[]): JsonObject {
  let result = target;
  const visit = (value: Json, path: string): void => {
    if (isList(value)) {
      for (const [index, item] of value.entries()) visit(item, `${path}[${index}]`);
    } else if (isObject(value)) {
      const keepsDots = /\.metadata\.(?:annotations|labels)$/.test(path);
      for (const [key, member] of Object.entries(value))
        visit(member, keepsDots ? `${path}[${key}]` : `${path}.${key}`);
    } else if (!skipped.includes(path.slice(1))) {
      result = withLeaf(result, path.slice(1), value, skipped.length === 0);
    }
  };
  visit(patch, '');
  return result;
}

function withLeaf(object: JsonObject, text: string, leaf: Json, isComposite: boolean): JsonObject {
  try {
    const path = parseFieldPath(text);
    findField(object, path);
    return setField(object, path, leaf);
  } catch (error) {
    if (!(error instanceof FieldPathError)) throw error;
    const activity = isComposite ? 'cannot set data on xr' : 'cannot set data existing desired composed object';
    const shown = typeof leaf === 'string' ? leaf : JSON.stringify(leaf);
    return refuseOutput(`${activity}: getting ${text}:${shown} in xr failed: ${error.message}`);
  }
}
