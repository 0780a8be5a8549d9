import { FieldPathError, findField, parseFieldPath } from '../manifests/fieldpath.ts';
import type { Json, JsonObject } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';

/** The value at a path, or nothing if the path leads nowhere for any reason. The empty path gives the object. */
export function fieldAt(object: JsonObject | undefined, path: Path): Json | undefined {
  if (object === undefined || path.length === 0) return object;
  try {
    return findField(object, path);
  } catch (error) {
    if (error instanceof FieldPathError) return undefined;
    throw error;
  }
}

/** The parts of a field path, or none if it is malformed. */
export function pathOf(fieldPath = ''): Path {
  try {
    return parseFieldPath(fieldPath);
  } catch (error) {
    if (error instanceof FieldPathError) return [];
    throw error;
  }
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((segment, index) => path[index] === segment);
}

/** Every value within another, each before its members. */
export function* walk(value: Json, path: Path = []): Iterable<readonly [Path, Json]> {
  yield [path, value];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, member] of Object.entries(value)) {
    yield* walk(member, [...path, Array.isArray(value) ? Number(key) : key]);
  }
}
