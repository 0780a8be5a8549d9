import { isDateTime } from '../../languages/formats/times.ts';
import { isList, isObject, type Json, type JsonObject, own } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { type FieldError, fieldError } from '../field-error.ts';
import type { Pruned } from '../prune.ts';
import { rewriteFields, rewriteItems } from '../rewrite.ts';
import { canonicalQuantity, readQuantity } from './quantities.ts';
import type { FieldType, TypeTable } from './types.ts';

export interface Decoded extends Pruned {
  /** Values that Go cannot read into their fields. They are kept as they are. */
  readonly errors: readonly FieldError[];
}

/** Adds the defaults of one struct, and not of those within it. */
export type Completion = (struct: JsonObject, type: string) => JsonObject;

const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;

/**
 * An object after its way through Go's structs, which keep no unknown field, no null, and no empty list or map.
 * `complete` sees each struct before those within it. With it, quantities and bytes get the server's spelling too.
 */
export function decode(object: JsonObject, type: string, table: TypeTable, complete?: Completion): Decoded {
  const decoder = new Decoder(table, complete);
  return { object: decoder.struct(object, type), unknown: decoder.unknown, errors: decoder.errors };
}

class Decoder {
  readonly unknown: Path[] = [];
  readonly errors: FieldError[] = [];
  readonly #path: (string | number)[] = [];
  readonly #table: TypeTable;
  readonly #complete: Completion | undefined;

  constructor(table: TypeTable, complete: Completion | undefined) {
    this.#table = table;
    this.#complete = complete;
  }

  struct(given: JsonObject, name: string): JsonObject {
    const fields = this.#table[name]?.fields;
    const present = rewriteFields(given, (value, field) => {
      const type = own(fields, field);
      if (type === undefined) this.unknown.push([...this.#path, field]);
      return type === undefined || isNothing(value, type) ? undefined : value;
    });
    const completed = this.#complete?.(present, name) ?? present;
    return rewriteFields(completed, (value, field) => this.#below(field, value, own(fields, field) ?? 'any'));
  }

  #below(step: string | number, value: Json, type: FieldType): Json {
    this.#path.push(step);
    const decoded = this.#value(value ?? this.#zeroOf(type), type);
    this.#path.pop();
    return decoded;
  }

  #value(value: Json, type: FieldType): Json {
    if (typeof type !== 'string') {
      if ('list' in type)
        return isList(value) ? rewriteItems(value, (item, i) => this.#below(i, item, type.list)) : value;
      return isObject(value) ? rewriteFields(value, (entry, key) => this.#below(key, entry, type.map)) : value;
    }
    if (type in this.#table) return isObject(value) ? this.struct(value, type) : value;
    const detail = value === null ? undefined : whyUnreadable(value, type);
    // The bytes of a Secret are not to be shown.
    if (detail)
      this.errors.push(
        fieldError(this.#path, { type: 'FieldValueInvalid', detail, ...(type !== 'bytes' && { value }) }),
      );
    return this.#complete && !detail ? respelt(value, type) : value;
  }

  /** What a null becomes in a list or a map. */
  #zeroOf(type: FieldType): Json {
    if (typeof type !== 'string') return null;
    if (type in this.#table) return {};
    return own<Json>({ string: '', bytes: '', quantity: '0', integer: 0 }, type) ?? null;
  }
}

function isNothing(value: Json, type: FieldType): boolean {
  return value === null || (typeof type !== 'string' && typeof value === 'object' && Object.keys(value).length === 0);
}

function respelt(value: Json, type: string): Json {
  if (type === 'bytes' && typeof value === 'string') return Buffer.from(value, 'base64').toString('base64');
  return type === 'quantity' ? canonicalQuantity(value) : value;
}

function whyUnreadable(value: Json, type: string): string | undefined {
  switch (type) {
    case 'integer':
      return Number.isInteger(value) ? undefined : 'must be an integer';
    case 'int-or-string':
      return typeof value === 'string' || Number.isInteger(value) ? undefined : 'must be an integer or a string';
    case 'quantity':
      return readQuantity(value) === 'malformed' ? 'must be a quantity, such as 500m or 1Gi' : undefined;
    case 'time':
      return typeof value === 'string' && isDateTime(value) ? undefined : 'must be a time in the form of RFC 3339';
    case 'bytes': {
      const text = typeof value === 'string' ? value.replaceAll(/[\r\n]/g, '') : '';
      return text.length % 4 === 0 && BASE64.test(text) ? undefined : 'illegal base64 data';
    }
    default:
      return undefined;
  }
}
