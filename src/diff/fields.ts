import { fieldSchema, type Schema } from '../apiserver/schema.ts';
import {
  isList,
  isObject,
  type Json,
  type JsonList,
  type JsonObject,
  jsonEqual,
  own,
  sortedKeys,
} from '../manifests/json.ts';
import type { FieldChange } from './change.ts';
import { alignItems, keyItems } from './lists.ts';
import { changedLines, embeddedPair } from './text.ts';

export interface DiffOptions {
  /** Says how the items of each list are told apart. Without it, their fields suggest a key. */
  readonly schema?: Schema | undefined;
  /** Compares text only as a whole, and not by its lines or as the document that it holds. */
  readonly wholeTexts?: boolean;
}

/** The fields that differ between two objects, in a stable order. */
export function diffFields(before: JsonObject, after: JsonObject, options: DiffOptions = {}): FieldChange[] {
  const differ = new Differ(options.wholeTexts === true);
  differ.compare('', before, after, options.schema);
  return differ.changes;
}

/** A key joins a path as in Crossplane's field paths: in brackets when a dot would be ambiguous. */
export function childPath(path: string, key: string): string {
  if (/[.[\]]|^$/.test(key)) return `${path}[${key}]`;
  return path === '' ? key : `${path}.${key}`;
}

class Differ {
  readonly changes: FieldChange[] = [];
  readonly #wholeTexts: boolean;

  constructor(wholeTexts: boolean) {
    this.#wholeTexts = wholeTexts;
  }

  compare(path: string, before: Json | undefined, after: Json | undefined, schema: Schema | undefined): void {
    if (jsonEqual(before, after)) return;
    if (isObject(before) && isObject(after)) this.#objects(path, before, after, schema);
    else if (before === undefined && hasFields(after)) this.#objects(path, {}, after, schema);
    else if (after === undefined && hasFields(before)) this.#objects(path, before, {}, schema);
    else if (isList(before) && isList(after)) this.#lists(path, before, after, schema);
    else if (typeof before === 'string' && typeof after === 'string') this.#texts(path, before, after);
    else this.#whole(path, before, after);
  }

  #whole(path: string, before: Json | undefined, after: Json | undefined): void {
    this.changes.push({ path, ...(before !== undefined && { before }), ...(after !== undefined && { after }) });
  }

  #objects(path: string, before: JsonObject, after: JsonObject, schema: Schema | undefined): void {
    for (const key of sortedKeys({ ...before, ...after })) {
      this.compare(childPath(path, key), own(before, key), own(after, key), schema && fieldSchema(schema, key));
    }
  }

  #lists(path: string, before: JsonList, after: JsonList, schema: Schema | undefined): void {
    const keyed = keyItems(before, after, schema);
    if (keyed) {
      for (const key of new Set([...keyed.before.keys(), ...keyed.after.keys()])) {
        this.#item(`${path}[${key}]`, keyed.before.get(key), keyed.after.get(key), schema);
      }
      if (schema?.listType !== 'map') this.#order(path, keyed.before, keyed.after);
    } else if (before.some(isContainer) || after.some(isContainer)) {
      for (const pair of alignItems(before, after))
        this.#item(`${path}[${pair.index}]`, pair.before, pair.after, schema);
    } else if (schema?.listType !== 'set' || !haveSameMembers(before, after)) {
      this.#whole(path, before, after);
    }
  }

  #item(path: string, before: Json | undefined, after: Json | undefined, list: Schema | undefined): void {
    if (before === undefined || after === undefined) this.#whole(path, before, after);
    else this.compare(path, before, after, list?.items);
  }

  // Order can matter, as it does for init containers, unless the schema says that the list is a map.
  #order(path: string, before: ReadonlyMap<string, Json>, after: ReadonlyMap<string, Json>): void {
    const was = [...before.keys()].filter((key) => after.has(key));
    const now = [...after.keys()].filter((key) => before.has(key));
    if (!jsonEqual(was, now)) this.#whole(path, was, now);
  }

  #texts(path: string, before: string, after: string): void {
    if (this.#wholeTexts) return this.#whole(path, before, after);
    const embedded = embeddedPair(before, after);
    if (embedded) return this.compare(path, embedded.before, embedded.after, undefined);
    const lines = changedLines(before, after);
    this.changes.push({ path, before, after, ...(lines && { lines }) });
  }
}

const isContainer = (value: Json): boolean => typeof value === 'object' && value !== null;

function hasFields(value: Json | undefined): value is JsonObject {
  return isObject(value) && Object.keys(value).length > 0;
}

function haveSameMembers(left: JsonList, right: JsonList): boolean {
  const members = new Set(left);
  return left.length === right.length && right.every((item) => members.has(item));
}
