import { noteAllocation, VALUE_BYTES } from '../support/allocations.ts';
import type { Path } from '../support/location.ts';
import { type Copies, FieldPathError, findField, setField } from './fieldpath.ts';
import { canonicalJson, isList, isObject, type Json, type JsonList, type JsonObject, own, setOwn } from './json.ts';

export interface MergeOptions {
  /** Keeps an existing value unless it is empty: null, false, zero, or a string, list or object with nothing in it. */
  readonly keepMapValues?: boolean;
  /** Appends to lists. Only a list at the path itself leaves out the items that it already has. */
  readonly appendSlice?: boolean;
}

/** Merges a value into what is at a path, as Crossplane does with the mergo library. With no options, it replaces. */
export function mergeField(
  object: JsonObject,
  path: Path,
  value: Json,
  options?: MergeOptions,
  copies?: Copies,
): JsonObject {
  const existing = options && findField(object, path);
  if (options === undefined || existing == null || value === null) return setField(object, path, value, copies);
  const incoming = options.appendSlice && isList(existing) && isList(value) ? itemsNotIn(existing, value) : value;
  return setField(object, path, mergeValues(existing, incoming, options), copies);
}

/** Merges two objects by mergo's rules, which are those of `mergeField` below its path. */
export function mergeObjects(existing: JsonObject, incoming: JsonObject, options: MergeOptions): JsonObject {
  const merged = { ...existing };
  for (const [key, value] of Object.entries(incoming)) {
    if (value !== null || !options.keepMapValues) setOwn(merged, key, mergeValues(own(existing, key), value, options));
  }
  return merged;
}

function mergeValues(existing: Json | undefined, incoming: Json, options: MergeOptions): Json {
  if (existing == null) return incoming;
  if (isObject(existing) && isObject(incoming)) {
    const merged = mergeObjects(existing, incoming, options);
    return isEmpty(merged) ? incoming : merged;
  }
  if (isList(incoming) && options.appendSlice) {
    noteAllocation(incoming.length * VALUE_BYTES);
    if (isList(existing)) return [...existing, ...incoming];
    const types = `[]interface {}, ${goTypeOf(existing)}`;
    throw new FieldPathError(`failed to merge values: cannot append two slices with different type (${types})`);
  }
  return options.keepMapValues && !isEmpty(existing) ? existing : incoming;
}

function itemsNotIn(existing: JsonList, incoming: JsonList): JsonList {
  const present = new Set(existing.map(canonicalJson));
  return incoming.filter((item) => !present.has(canonicalJson(item)));
}

function isEmpty(value: NonNullable<Json>): boolean {
  return typeof value === 'object' ? Object.keys(value).length === 0 : !value;
}

function goTypeOf(value: string | number | boolean | JsonObject): string {
  if (typeof value === 'number') return Number.isInteger(value) ? 'int64' : 'float64';
  if (typeof value === 'object') return 'map[string]interface {}';
  return typeof value === 'string' ? 'string' : 'bool';
}
