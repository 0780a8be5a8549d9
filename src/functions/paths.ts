import { FieldPathError, parseFieldPath } from '../manifests/fieldpath.ts';
import { isList, isObject, type Json, type JsonObject, own } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';

/** The value at a path, or nothing if the path leads nowhere for any reason. The empty path gives the object. */
export function fieldAt(object: JsonObject | undefined, path: Path): Json | undefined {
  let value: Json | undefined = object;
  for (const segment of path) value = memberOf(value, segment);
  return value;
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

/** For a path that leads nowhere, the same with neighbouring segments joined into a key that the object has. */
export function withJoinedKey(object: JsonObject, path: Path): Path | undefined {
  let holder: Json = object;
  for (let start = 0; start < path.length - 1; start++) {
    const member = memberOf(holder, path[start] ?? '');
    if (member !== undefined) {
      holder = member;
      continue;
    }
    let key = String(path[start]);
    for (let end = start + 1; end < path.length; end++) {
      key += `.${path[end]}`;
      if (memberOf(holder, key) !== undefined) return [...path.slice(0, start), key, ...path.slice(end + 1)];
    }
    break;
  }
  return undefined;
}

function memberOf(holder: Json | undefined, segment: string | number): Json | undefined {
  if (typeof segment === 'number') return isList(holder) ? holder[segment] : undefined;
  return isObject(holder) ? own(holder, segment) : undefined;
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
