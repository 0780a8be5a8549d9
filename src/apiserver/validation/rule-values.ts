import { type CelList, type CelMap, type CelValue, celList, isCelList, isCelMap } from '@bufbuild/cel';
import {
  type Behaviour,
  behaviourOf,
  equal,
  equalByKey,
  equalInOrder,
  withBehaviour,
} from '../../languages/cel/kubernetes/behaviour.ts';
import { durationValue, timestampValue } from '../../languages/cel/kubernetes/library/times.ts';
import { lazyList, lazyMap } from '../../languages/cel/values.ts';
import { readDuration } from '../../languages/formats/times.ts';
import { toBytes } from '../../languages/go/bytes.ts';
import { rfc3339Nano } from '../../languages/go/time-layout.ts';
import { parseTime } from '../../languages/go/time-parse.ts';
import { utc } from '../../languages/go/time-zone.ts';
import { isList, isObject, type Json, type JsonObject, jsonEqual, own } from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';
import { rewriteFields } from '../rewrite.ts';
import { fieldSchema, mapValueSchema, readSchema, type Schema } from '../schema.ts';
import { isInteger } from './keywords.ts';
import { itemKey } from './revision.ts';

const text = { type: 'string' };

/** All that a rule sees of a resource's type and metadata. */
export const resourceSchema = readSchema({
  properties: {
    apiVersion: text,
    kind: text,
    metadata: { type: 'object', properties: { name: text, generateName: text } },
  },
});

const reservedWord =
  /^__(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)__$/;
const escapes: Readonly<Record<string, string>> = { underscores: '__', dot: '.', dash: '-', slash: '/' };

/** A value as a rule sees it: with the type that its schema gives it. Objects are converted as they are read. */
export function ruleValue(value: Json, schema: Schema, isResource = schema.embeddedResource): CelValue {
  if (value === null && schema.nullable) return null;
  if (schema.intOrString && typeof value === 'string') return value;
  if (typeof value === 'number') {
    if (schema.type === 'number') return value;
    if ((schema.type === 'integer' || schema.intOrString) && isInteger(value)) return BigInt(value);
  }
  if (typeof value === 'string' && schema.type === 'string') return formatted(value, schema.format);
  if (typeof value === 'boolean' && schema.type === 'boolean') return value;
  if (isList(value) && schema.type === 'array' && schema.items) {
    const { items } = schema;
    return listValue(
      value.map((item) => ruleValue(item, items)),
      schema,
    );
  }
  if (isObject(value) && schema.type === 'object') return objectValue(value, schema, isResource);
  if (schema.type === undefined && !schema.intOrString)
    throw new UnsupportedError('a rule cannot read a value with no type');
  throw new Error(`invalid data, expected ${schema.type ?? 'a string or integer'}`);
}

/** An optional `oldSelf` loses its schema in cel-go, unless it is a scalar: sets are lists, and dates are text. */
export function optionalOldValue(value: Json, schema: Schema): CelValue {
  return typeof value === 'object' ? untyped(value) : ruleValue(value, schema);
}

function untyped(value: Json): CelValue {
  if (isList(value)) return lazyList(value, untyped);
  if (isObject(value)) return lazyMap(value, untyped);
  return typeof value === 'number' && isInteger(value) ? BigInt(value) : value;
}

function formatted(value: string, format: string | undefined): CelValue {
  switch (format) {
    case 'duration': {
      const nanoseconds = readDuration(value);
      if (nanoseconds === undefined) throw new Error(`Invalid duration ${value}`);
      return durationValue(nanoseconds);
    }
    case 'date':
      return timestampValue(parseTime('2006-01-02', toBytes(value), utc));
    case 'date-time':
      return timestampValue(parseTime(rfc3339Nano, toBytes(value), utc));
    case 'byte':
      // Validation wants the standard alphabet and this the one for URLs, so a rule cannot read `+` or `/`.
      if (value.length % 4 !== 0 || !/^[\w-]*={0,2}$/.test(value))
        throw new Error(`Invalid byte formatted string ${value}`);
      return Buffer.from(value, 'base64url');
    default:
      return value;
  }
}

function objectValue(object: JsonObject, schema: Schema, isResource: boolean): CelMap {
  const values = mapValueSchema(schema);
  if (values === undefined || isResource) return new ObjectBehaviour(object, schema, isResource).value();
  const map = lazyMap(object, (value) => ruleValue(value, values));
  return withBehaviour(map, { equals: (other) => isCelMap(other) && equalByKey(map, other) });
}

class ObjectBehaviour implements Behaviour {
  readonly json: JsonObject;
  readonly #schema: Schema;
  readonly #isResource: boolean;

  constructor(json: JsonObject, schema: Schema, isResource: boolean) {
    this.json = json;
    this.#schema = schema;
    this.#isResource = isResource;
  }

  /** As a map, it shows the fields that are declared and set, but counts all. */
  value(): CelMap {
    const shown = rewriteFields(this.json, (field, name) =>
      field !== null && this.#schemaOf(name) ? field : undefined,
    );
    const map = lazyMap(shown, (_, name) => this.field(name) ?? null);
    if (shown !== this.json) Object.defineProperty(map, 'size', { value: Object.keys(this.json).length });
    return withBehaviour(map, this);
  }

  /** A null field is not set. */
  field(escaped: string): CelValue | undefined {
    const name = unescapeName(escaped);
    const schema = this.#schemaOf(name);
    if (schema === undefined) {
      throw new UnsupportedError(`a cluster would refuse the schema, since it does not declare the field '${name}'`);
    }
    const value = own(this.json, name) ?? undefined;
    return value === undefined ? undefined : ruleValue(value, schema);
  }

  equals(value: CelValue): boolean {
    const other = behaviourOf(value);
    if (!(other instanceof ObjectBehaviour)) return isCelMap(value) && equalByKey(this.value(), value);
    const fields = Object.entries(this.json);
    return (
      fields.length === Object.keys(other.json).length &&
      fields.every(([name, field]) => this.#isSameField(name, field, own(other.json, name)))
    );
  }

  #isSameField(name: string, mine: Json, theirs: Json | undefined): boolean {
    if (jsonEqual(mine, theirs)) return true;
    const schema = this.#schemaOf(name);
    if (schema === undefined) return theirs === undefined;
    if (mine === null || theirs == null) return mine === (theirs ?? null);
    return (
      (schema.type !== undefined || schema.intOrString) && equal(ruleValue(mine, schema), ruleValue(theirs, schema))
    );
  }

  #schemaOf(name: string): Schema | undefined {
    return (this.#isResource ? resourceSchema.properties.get(name) : undefined) ?? fieldSchema(this.#schema, name);
  }
}

export function unescapeName(name: string): string {
  if (!name.includes('__')) return name;
  return (
    reservedWord.exec(name)?.[1] ?? name.replace(/__([a-z]+)__/g, (whole, word: string) => own(escapes, word) ?? whole)
  );
}

function listValue(items: readonly CelValue[], schema: Schema): CelList {
  const list = celList(items);
  if (schema.listType !== 'set' && schema.listType !== 'map') {
    return withBehaviour(list, { equals: (other) => isCelList(other) && equalInOrder(list, other) });
  }
  // Sets and map lists are equal in any order, and adding an item that one has already replaces it.
  const byIdentity = (all: Iterable<CelValue>): Map<string, CelValue> =>
    new Map([...all].map((item) => [identityOf(item, schema), item]));
  return withBehaviour(list, {
    equals(other) {
      if (!isCelList(other) || other.size !== list.size) return false;
      const mine = byIdentity(items);
      return [...other].every((item) => equal(mine.get(identityOf(item, schema)) ?? null, item));
    },
    concat: (other) => listValue([...byIdentity([...items, ...other]).values()], schema),
  });
}

function identityOf(item: CelValue, list: Schema): string {
  const behaviour = behaviourOf(item);
  if (behaviour instanceof ObjectBehaviour && list.listType === 'map') return itemKey(behaviour.json, list);
  if (typeof item !== 'object' || item === null) return String(item);
  throw new UnsupportedError('Crosscheck compares only sets of scalars, and map lists of objects');
}
