import { BoundedCache } from '../support/bounded-cache.ts';
import type { Path } from '../support/location.ts';
import { remembered } from '../support/remembered.ts';
import { isList, isObject, type Json, type JsonObject, own, setOwn, sortedKeys, without } from './json.ts';

/*
 * Crossplane's field paths, such as `spec.containers[0].name` or `metadata.labels[app.kubernetes.io/name]`.
 * Errors are worded as in crossplane-runtime, because they reach users inside function results.
 * A write returns a new object that shares whatever it did not touch. Merging is in fieldpath-merge.ts.
 */

export class FieldPathError extends Error {
  override readonly name: string = 'FieldPathError';
  /** Whether the path merely leads to nothing. Optional patches skip these errors and no others. */
  readonly notFound: boolean;

  constructor(message: string, notFound = false) {
    super(message);
    this.notFound = notFound;
  }
}

const wildcard = '*';
const largestIndex = 2 ** 32 - 1;
const largestWritableIndex = 1024;
const parsedPaths = new BoundedCache<Path>(10_000);

/** Parses a path, or returns the result of an earlier call with the same text. */
export function parseFieldPath(text: string): Path {
  return remembered(parsedPaths, text, readSegments);
}

function readSegments(text: string): Path {
  const segments: (string | number)[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === ']') throw syntaxError(text, 'unexpected', at);
    if (char !== '.' && char !== '[') continue;
    if (at > start) segments.push(unquoted(text.slice(start, at)));
    if (char === '.') {
      if (at === 0 || at === text.length - 1) throw syntaxError(text, 'unexpected', at);
      if (text[at + 1] === '.' || text[at + 1] === '[') throw syntaxError(text, 'unexpected', at + 1);
    } else {
      const close = text.indexOf(']', at);
      segments.push(readBracket(text, at, close));
      at = close;
    }
    start = at + 1;
  }
  if (start < text.length) segments.push(unquoted(text.slice(start)));
  return segments;
}

function readBracket(text: string, open: number, close: number): string | number {
  if (close < 0) throw syntaxError(text, 'unterminated', open);
  const inner = text.slice(open + 1, close);
  if (inner === '') throw syntaxError(text, 'unexpected', close);
  if (inner.includes('[')) throw syntaxError(text, 'unexpected', text.indexOf('[', open + 1));
  return /^\d+$/.test(inner) && Number(inner) <= largestIndex ? Number(inner) : unquoted(inner);
}

function unquoted(field: string): string {
  return field.replace(/^['"]+|(?<!['"])['"]+$/g, '');
}

function syntaxError(text: string, problem: 'unexpected' | 'unterminated', at: number): FieldPathError {
  const position = Buffer.byteLength(text.slice(0, at));
  return new FieldPathError(
    `cannot parse path ${JSON.stringify(text)}: ${problem} '${text[at]}' at position ${position}`,
  );
}

export function formatFieldPath(path: Path): string {
  const needsBrackets = (segment: string | number): boolean =>
    typeof segment === 'number' || segment === wildcard || segment.includes('.');
  const text = path.map((segment) => (needsBrackets(segment) ? `[${segment}]` : `.${segment}`)).join('');
  return text.startsWith('.') ? text.slice(1) : text;
}

function prefixOf(path: Path, length: number): string {
  return formatFieldPath(path.slice(0, length));
}

/** One step down a path, or undefined if nothing is there. */
function childOf(parent: Json, path: Path, depth: number): Json | undefined {
  const segment = path[depth] ?? '';
  if (typeof segment === 'number') {
    if (!isList(parent)) throw new FieldPathError(`${prefixOf(path, depth)}: not an array`);
    return parent[segment];
  }
  if (parent === null) return undefined;
  if (!isObject(parent)) throw new FieldPathError(`${prefixOf(path, depth)}: not an object`);
  return own(parent, segment);
}

/** The value at a path, or undefined where `getField` would fail with `notFound`. Other errors are thrown. */
export function findField(object: JsonObject, path: Path): Json | undefined {
  let current: Json | undefined = path.length === 0 ? null : object;
  for (let depth = 0; depth < path.length && current !== undefined; depth++) current = childOf(current, path, depth);
  return current;
}

export function getField(object: JsonObject, path: Path): Json {
  let current: Json = path.length === 0 ? null : object;
  for (const [depth, segment] of path.entries()) {
    const child = childOf(current, path, depth);
    if (child === undefined) {
      if (current === null) throw new FieldPathError(`${prefixOf(path, depth)}: expected map, got nil`, true);
      const missing = typeof segment === 'number' ? 'element' : 'field';
      throw new FieldPathError(`${prefixOf(path, depth + 1)}: no such ${missing}`, true);
    }
    current = child;
  }
  return current;
}

/**
 * The objects and lists that earlier writes made, and that nothing else refers to. Later writes change them in place,
 * so that filling one object takes linear time. Clear it when a part of the result is handed to anything else.
 */
export type Copies = Set<Json>;

/** Creates the objects and lists on the way, and pads a list that is too short with nulls. */
export function setField(object: JsonObject, path: Path, value: Json, copies?: Copies): JsonObject {
  for (const segment of path) {
    if (typeof segment === 'number' && segment > largestWritableIndex) {
      throw new FieldPathError(`index ${segment} is greater than max allowed index ${largestWritableIndex}`);
    }
  }
  return path.length === 0 ? object : (setWithin(object, path, 0, value, copies) as JsonObject);
}

function setWithin(parent: Json | undefined, path: Path, depth: number, value: Json, copies?: Copies): Json {
  const segment = path[depth];
  if (segment === undefined) return value;
  if (typeof segment === 'number') {
    if (parent !== undefined && !isList(parent)) throw new FieldPathError(`${prefixOf(path, depth)} is not an array`);
    const list = parent && copies?.has(parent) ? (parent as Json[]) : [...(parent ?? [])];
    copies?.add(list);
    while (list.length < segment) list.push(null);
    // A null element counts as absent. A null field does not.
    list[segment] = setWithin(list[segment] ?? undefined, path, depth + 1, value, copies);
    return list;
  }
  if (parent !== undefined && !isObject(parent)) throw new FieldPathError(`${prefixOf(path, depth)} is not an object`);
  const copy: Record<string, Json> = parent && copies?.has(parent) ? parent : { ...parent };
  copies?.add(copy);
  setOwn(copy, segment, setWithin(own(parent, segment), path, depth + 1, value, copies));
  return copy;
}

/** Deleting what is not there changes nothing. Deleting an element moves the later ones up. */
export function deleteField(object: JsonObject, path: Path): JsonObject {
  return deleteWithin(object, path, 0) as JsonObject;
}

function deleteWithin(parent: Json, path: Path, depth: number): Json {
  const segment = path[depth];
  if (segment === undefined) return parent;
  const isLast = depth === path.length - 1;
  if (typeof segment === 'number' && isList(parent)) {
    const child = parent[segment];
    if (child === undefined) return parent;
    return isLast ? parent.toSpliced(segment, 1) : parent.with(segment, deleteWithin(child, path, depth + 1));
  }
  if (typeof segment === 'string' && isObject(parent)) {
    const child = own(parent, segment);
    if (child === undefined) return parent;
    return isLast ? without(parent, segment) : { ...parent, [segment]: deleteWithin(child, path, depth + 1) };
  }
  const problem = typeof segment === 'number' ? 'not an array' : 'not an object';
  throw new FieldPathError(
    isLast ? `cannot delete ${formatFieldPath(path)}: ${problem}` : `${prefixOf(path, depth)} is ${problem}`,
  );
}

/** The existing paths that match, where `[*]` stands for every element or field. Fields come sorted. */
export function expandWildcards(object: JsonObject, path: Path): Path[] {
  return withContext(
    () => expandWithin(object, path, 0),
    () => `cannot expand wildcards for segments: ${quoted(path)}`,
  );
}

function expandWithin(parent: Json | undefined, path: Path, depth: number): Path[] {
  if (parent === undefined) return [];
  if (depth === path.length) return [path];
  if (path[depth] !== wildcard) return expandWithin(childOf(parent, path, depth), path, depth + 1);
  if (parent === null) {
    throw new FieldPathError(`wildcard field ${quoted(path.slice(0, depth))} is not found in the path`, true);
  }
  if (typeof parent !== 'object')
    throw new FieldPathError(`${quoted(path.slice(0, depth))}: unexpected wildcard usage`);
  const segments: Path = isList(parent) ? [...parent.keys()] : sortedKeys(parent);
  return segments.flatMap((segment) => {
    const expanded = path.with(depth, segment);
    return withContext(
      () => expandWithin(childOf(parent, expanded, depth), expanded, depth + 1),
      () => `${quoted(expanded)}: cannot expand wildcards`,
    );
  });
}

function quoted(path: Path): string {
  return JSON.stringify(formatFieldPath(path));
}

function withContext<T>(work: () => T, context: () => string): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof FieldPathError
      ? new FieldPathError(`${context()}: ${error.message}`, error.notFound)
      : error;
  }
}

/** The value at a path given as text, or undefined if the path is malformed or leads nowhere for any reason. */
export function tryField(object: JsonObject, fieldPath: string): Json | undefined {
  try {
    return findField(object, parseFieldPath(fieldPath));
  } catch (error) {
    if (error instanceof FieldPathError) return undefined;
    throw error;
  }
}
