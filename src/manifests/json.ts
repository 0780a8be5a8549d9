/**
 * Manifests as plain JSON. Values are never changed in place, so steps, passes and renders can share them.
 * Keys come from users and may be `__proto__` or `constructor`: use `own` and `setOwn` for any key that is not a literal.
 */
export type Json = null | boolean | number | string | JsonList | JsonObject;
export type JsonList = readonly Json[];
export interface JsonObject {
  readonly [key: string]: Json;
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isList(value: Json | undefined): value is JsonList {
  return Array.isArray(value);
}

export function own<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  const value = record?.[key];
  // All that a record inherits is a function, but for `__proto__`. Asking takes as long as the look-up.
  const mayBeInherited = typeof value === 'function' || key === '__proto__';
  return mayBeInherited && !Object.hasOwn(record ?? {}, key) ? undefined : value;
}

/** Sets a key on a record that is still being built. */
export function setOwn<T>(record: Record<string, T>, key: string, value: T): void {
  if (key === '__proto__') {
    Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    record[key] = value;
  }
}

export function valueAt(value: Json | undefined, ...keys: readonly string[]): Json | undefined {
  let current = value;
  for (const key of keys) current = isObject(current) ? own(current, key) : undefined;
  return current;
}

/** The string at a path, or the empty string, which is how Kubernetes reads an absent one. */
export function stringAt(value: Json | undefined, ...keys: readonly string[]): string {
  const found = valueAt(value, ...keys);
  return typeof found === 'string' ? found : '';
}

export function objectAt(value: Json | undefined, ...keys: readonly string[]): JsonObject | undefined {
  const found = valueAt(value, ...keys);
  return isObject(found) ? found : undefined;
}

export function listAt(value: Json | undefined, ...keys: readonly string[]): JsonList {
  const found = valueAt(value, ...keys);
  return isList(found) ? found : [];
}

/** A copy with a value at a path. Anything on the way that is not an object is replaced by one. */
export function withValueAt(object: JsonObject | undefined, keys: readonly string[], value: Json): JsonObject {
  const key = keys[0];
  if (key === undefined) throw new RangeError('a path needs at least one key');
  const copy = { ...object };
  setOwn(copy, key, keys.length === 1 ? value : withValueAt(objectAt(object, key), keys.slice(1), value));
  return copy;
}

export function without<T>(record: Readonly<Record<string, T>>, ...keys: readonly string[]): Record<string, T> {
  const kept: Record<string, T> = {};
  for (const key of Object.keys(record)) if (!keys.includes(key)) setOwn(kept, key, record[key] as T);
  return kept;
}

export function mapValues<T, U>(
  record: Readonly<Record<string, T>>,
  change: (value: T, key: string) => U,
): Record<string, U> {
  const changed: Record<string, U> = {};
  for (const key of Object.keys(record)) setOwn(changed, key, change(record[key] as T, key));
  return changed;
}

/** Lays `top` over `base`: objects merge deeply, and everything else is replaced. */
export function overlay(base: JsonObject, top: JsonObject): JsonObject {
  const merged: Record<string, Json> = { ...base };
  for (const key in top) {
    const [under, value] = [own(base, key), top[key] as Json];
    setOwn(merged, key, isObject(under) && isObject(value) ? overlay(under, value) : value);
  }
  return merged;
}

/** A JSON merge patch: like `overlay`, but null removes a field. */
export function mergePatch(target: JsonObject, patch: JsonObject): JsonObject {
  const merged: Record<string, Json> = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else setOwn(merged, key, isObject(value) ? mergePatch(objectAt(own(target, key)) ?? {}, value) : value);
  }
  return merged;
}

export function jsonEqual(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true;
  if (isList(left)) {
    if (!isList(right) || left.length !== right.length) return false;
    for (let i = 0; i < left.length; i++) if (!jsonEqual(left[i], right[i])) return false;
    return true;
  }
  if (!isObject(left) || !isObject(right)) return false;
  let keys = 0;
  for (const key in left) {
    if (!jsonEqual(left[key], own(right, key))) return false;
    keys++;
  }
  return keys === Object.keys(right).length;
}

/** Orders strings by their UTF-8 bytes, as Go does. JavaScript's own order differs beyond U+FFFF. */
export function compareBytewise(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  for (let i = 0; i < shared; i++) {
    if (left.charCodeAt(i) !== right.charCodeAt(i)) return (left.codePointAt(i) ?? 0) - (right.codePointAt(i) ?? 0);
  }
  return left.length - right.length;
}

export function sortedKeys(record: object): string[] {
  return Object.keys(record).sort(compareBytewise);
}

/** JSON text with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: Json): string {
  if (isList(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = sortedKeys(value).map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key] ?? null)}`);
  return `{${members.join(',')}}`;
}
