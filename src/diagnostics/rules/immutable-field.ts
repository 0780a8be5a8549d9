import { isComposition } from '../../engine/crossplane.ts';
import { scopeOf } from '../../engine/definition.ts';
import { type Json, type JsonObject, jsonEqual, valueAt } from '../../manifests/json.ts';
import { displayName, identityOf } from '../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Diagnostic } from '../diagnostic.ts';

const OF_COMPOSITION = [['spec', 'compositeTypeRef']];
const OF_DEFINITION = [
  ['spec', 'group'],
  ['spec', 'names', 'kind'],
  ['spec', 'names', 'plural'],
  ['spec', 'scope'],
];

/** A cluster refuses to change the type that a Composition composes, or an XRD's group, names or scope. */
export function* immutableField(before: readonly Manifest[], after: readonly Manifest[]): Iterable<Diagnostic> {
  const earlier = groupBy(before, ({ object }) => identityOf(object));
  const later = groupBy(after, ({ object }) => identityOf(object));
  for (const manifest of after) {
    const { object, file } = manifest;
    const namesakes = earlier.get(identityOf(object)) ?? [];
    // Where a repository repeats a name, only the file tells which document this one replaces.
    const isUnique = namesakes.length === 1 && later.get(identityOf(object))?.length === 1;
    const former = isUnique ? namesakes : namesakes.filter((namesake) => namesake.file === file);
    for (const path of former.length === 0 ? [] : isComposition(object) ? OF_COMPOSITION : OF_DEFINITION) {
      if (former.some((was) => jsonEqual(fieldOf(was.object, path), fieldOf(object, path)))) continue;
      yield {
        code: 'immutable-field',
        severity: 'error',
        message: `A cluster refuses to change ${path.join('.')} of ${displayName(object)}.`,
        fix: isComposition(object)
          ? 'Add a Composition under a new name instead.'
          : 'Add an XRD under a new name instead, and move the XRs to it.',
        ...locate(manifest, path),
      };
    }
  }
}

function fieldOf(object: JsonObject, path: readonly string[]): Json | undefined {
  return path.at(-1) === 'scope' ? scopeOf(object) : valueAt(object, ...path);
}
