import { isDefinition } from '../../engine/crossplane.ts';
import { scopeOf } from '../../engine/definition.ts';
import {
  isObject,
  type Json,
  type JsonObject,
  jsonEqual,
  listAt,
  own,
  stringAt,
  valueAt,
} from '../../manifests/json.ts';
import { displayName, identityOf, kindOf } from '../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Diagnostic } from '../diagnostic.ts';

const NAMES = ['kind', 'plural', 'singular', 'listKind', 'shortNames', 'categories'];

/** The fields of `spec` that may be added or removed, but not changed. Of an object, each listed part is compared. */
const IMMUTABLE: Readonly<Record<string, Readonly<Record<string, readonly string[]>>>> = {
  Composition: { compositeTypeRef: [] },
  CompositeResourceDefinition: { group: [], scope: [], names: NAMES, claimNames: NAMES, enforcedCompositionRef: [] },
  WatchOperation: { watch: ['apiVersion', 'kind'] },
};

/** A cluster refuses to update a Composition, an XRD or a WatchOperation in what it is for. */
export function* immutableField(before: readonly Manifest[], after: readonly Manifest[]): Iterable<Diagnostic> {
  const earlier = groupBy(before, ({ object }) => identityOf(object));
  const later = groupBy(after, ({ object }) => identityOf(object));
  for (const manifest of after) {
    const { object, file } = manifest;
    const namesakes = earlier.get(identityOf(object)) ?? [];
    // Where a repository repeats a name, only the file tells which document this one replaces.
    const isUnique = namesakes.length === 1 && later.get(identityOf(object))?.length === 1;
    const former = isUnique ? namesakes : namesakes.filter((namesake) => namesake.file === file);
    const refusals = former.map((was) => [
      ...changedFields(was.object, manifest),
      ...droppedVersion(was.object, manifest),
    ]);
    if (refusals.every((found) => found.length > 0)) yield* refusals.at(-1) ?? [];
  }
}

function* changedFields(was: JsonObject, manifest: Manifest): Iterable<Diagnostic> {
  const { object } = manifest;
  for (const [field, parts] of Object.entries(own(IMMUTABLE, kindOf(object)) ?? {})) {
    const [old, current] = [fieldOf(was, field), fieldOf(object, field)];
    if (old === undefined || current === undefined) continue;
    for (const below of parts.length > 0 && isObject(current) ? parts.map((part) => [part]) : [[]]) {
      if (jsonEqual(valueAt(old, ...below) ?? null, valueAt(current, ...below) ?? null)) continue;
      const path = ['spec', field, ...below];
      yield {
        code: 'immutable-field',
        severity: 'error',
        message: `A cluster refuses to change ${path.join('.')} of ${displayName(object)}.`,
        fix: isDefinition(object)
          ? 'Keep it as it was, or add an XRD under a new name and move the XRs to it.'
          : `Add a ${kindOf(object)} under a new name instead.`,
        ...locate(manifest, path),
      };
    }
  }
}

function fieldOf(object: JsonObject, field: string): Json | undefined {
  return field === 'scope' ? scopeOf(object) : (valueAt(object, 'spec', field) ?? undefined);
}

/** The referenceable version is the one that is stored, and a CRD must keep each version that ever was. */
function* droppedVersion(was: JsonObject, manifest: Manifest): Iterable<Diagnostic> {
  const stored = listAt(was, 'spec', 'versions').filter((version) => valueAt(version, 'referenceable') === true);
  const name = stringAt(stored[0], 'name');
  const isKept = listAt(manifest.object, 'spec', 'versions').some((version) => stringAt(version, 'name') === name);
  if (stored.length !== 1 || isKept) return;
  yield {
    code: 'stored-version-dropped',
    severity: 'error',
    message: `A cluster refuses to drop version ${name} from the CRD for ${displayName(was)}, because XRs are stored in it.`,
    fix: `Keep ${name}, with "referenceable: false". Drop it in a later change, once it has left the CRD's status.storedVersions.`,
    ...locate(manifest, ['spec', 'versions']),
  };
}
