import { fieldMatcher } from '../../../config/globs.ts';
import type { FieldChange } from '../../../diff/change.ts';
import { childPath } from '../../../diff/fields.ts';
import { keyItems } from '../../../diff/lists.ts';
import { FieldPathError, findField, parseFieldPath } from '../../../manifests/fieldpath.ts';
import { isList, isObject, type Json, type JsonObject, jsonEqual } from '../../../manifests/json.ts';

/** One object before and after a change, with the fields that differ. Nothing in it is masked. */
export interface Update {
  readonly before: JsonObject;
  readonly after: JsonObject;
  readonly fields: readonly FieldChange[];
}

/** Whether an update changes a protected field, however the report and the setting spell the way to it. */
export function changesField(pattern: string, { before, after, fields }: Update): boolean {
  const matches = fieldMatcher(pattern);
  // `labels.example.org/team` is a common way to write `labels[example.org/team]`.
  const isProtected = (path: string): boolean => matches(path) || matches(path.replaceAll(/\[([^\]=]*)\]/g, '.$1'));
  return fields.flatMap(pathsChangedBy).some(isProtected) || differsAtIndex(pattern, before, after);
}

/** A list item or an object that is added, removed or replaced is one change, which stands for all the fields in it. */
function pathsChangedBy({ path, before, after }: FieldChange): string[] {
  const [was, now] = [new Map(partsOf(path, before)), new Map(partsOf(path, after))];
  return [path, ...[...was.keys(), ...now.keys()].filter((part) => !jsonEqual(was.get(part), now.get(part)))];
}

function partsOf(path: string, value: Json | undefined): [string, Json][] {
  let children: [string, Json][] = [];
  if (isObject(value)) children = Object.entries(value).map(([key, child]) => [childPath(path, key), child]);
  if (isList(value)) {
    const items = keyItems([], value, undefined)?.after ?? value.entries();
    children = [...items].map(([key, item]) => [`${path}[${key}]`, item]);
  }
  return children.flatMap((child) => [child, ...partsOf(...child)]);
}

/** A report names list items by a key where it can, so `rules[0]` is looked up directly. */
function differsAtIndex(pattern: string, before: JsonObject, after: JsonObject): boolean {
  if (!/\[\d+\]/.test(pattern)) return false;
  try {
    const path = parseFieldPath(pattern);
    return !jsonEqual(findField(before, path), findField(after, path));
  } catch (error) {
    if (error instanceof FieldPathError) return false;
    throw error;
  }
}
