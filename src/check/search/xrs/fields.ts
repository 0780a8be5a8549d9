import { mapValueSchema, type Schema } from '../../../apiserver/schema.ts';
import { formsOf } from '../../../diagnostics/mocks/pattern-example.ts';
import { fieldAt } from '../../../functions/paths.ts';
import type { Json } from '../../../manifests/json.ts';
import { groupBy } from '../../../support/group-by.ts';
import type { Path } from '../../../support/location.ts';
import type { Candidate, Edit } from './candidate.ts';
import { boundsOf, FREE_TEXT, fullestOf, listOf, resized, smallestOf, textFor } from './samples.ts';
import { textsLike } from './spellings.ts';

/** A place in a candidate that can be varied. A list's first item stands for all. */
export interface Field {
  readonly path: Path;
  /** Absent where only the code shows that there is such a field. */
  readonly schema: Schema | undefined;
  readonly isOptional: boolean;
  /** The mock provider reports a value of its own for it. */
  readonly isMocked?: boolean;
  /** Where no schema declares it and it is known to be a list, the items that it starts with. */
  readonly items?: readonly Json[];
}

/** The constants that some code sets beside a field. */
export interface Hints {
  readonly texts: readonly string[];
  readonly numbers: readonly number[];
  /** A changed line may refuse all but the usual text. */
  readonly isChanged?: boolean;
}

const MAX_TEXTS = 8;
const MAX_CHOICES = 24;
/** Code may make a resource for each, so counts and lengths stay small. */
export const MAX_COUNT = 12;
const MAX_LENGTH = 101;
const MAX_DEPTH = 12;

/** Names that a narrower pattern commonly refuses. */
const SPELLINGS = ['a', 'A', '1', '1a', 'a1', 'a-b', 'a_b', 'a.b', 'a/b', 'a b', 'Ab', 'a-', 'abcdefgh'.repeat(8)];

export const nameOfField = ({ path }: Pick<Field, 'path'>): string =>
  path.findLast((key) => typeof key === 'string') ?? '';

/** The fields of an XR's spec. */
export const specFieldsOf = (schema: Schema): Field[] => fieldsIn(schema.properties.get('spec'), ['spec']);

/** Each field once, as the base declares it, with any choices that the head adds. */
export function fieldsOfBoth(before: Schema, after: Schema): Field[] {
  const versions = groupBy([before, after].flatMap(specFieldsOf), ({ path }) => JSON.stringify(path));
  return [...versions.values()].flatMap(([first, second]) => {
    const choices = [...new Set([...(first?.schema?.enum ?? []), ...(second?.schema?.enum ?? [])])];
    return first?.schema?.enum.length ? { ...first, schema: { ...first.schema, enum: choices } } : (first ?? []);
  });
}

function fieldsIn(schema: Schema | undefined, path: Path): Field[] {
  if (schema === undefined || path.length > MAX_DEPTH) return [];
  const entries = mapValueSchema(schema);
  return [
    ...[...schema.properties].flatMap(([name, inner]) => [
      { path: [...path, name], schema: inner, isOptional: !schema.required.includes(name) },
      ...fieldsIn(inner, [...path, name]),
    ]),
    ...fieldsIn(schema.items, [...path, 0]),
    ...fieldsIn(entries, [...path, FREE_TEXT]),
  ];
}

/** Made-up text for each field that only the code knows of, and that a candidate lacks. */
export function undeclaredIn(candidate: Candidate, fields: readonly Field[]): Edit[] {
  return fields
    .filter(({ schema, path, isMocked }) => !schema && !isMocked && fieldAt(candidate, path) === undefined)
    .map((field) => ({ path: field.path, value: field.items ?? textFor(nameOfField(field), undefined) }));
}

/** Labels, annotations and outputs are mostly text. The type of any other field has to be found from its uses. */
export function textsMissedBy(candidate: Candidate, fields: readonly Field[]): Edit[] {
  return undeclaredIn(candidate, fields).filter(({ path }) => path[0] !== 'spec');
}

/** The values that may take code down different branches. Undefined leaves the field out. */
export function valuesOf(field: Field, hints: Hints): (Json | undefined)[] {
  // An XR is renamed only to a name that the code tests for.
  if (field.path.length === 2 && field.path[0] === 'metadata') return hints.texts.flatMap(textsLike);
  const { items } = field;
  if (items) {
    const singles = typeof items[0] === 'string' ? hints.texts.slice(0, MAX_TEXTS).flatMap(textsLike) : [];
    return [...lengthsFor(hints).map((length) => resized(items, length)), ...singles.map((text) => [text])];
  }
  return [...presentValues(field.schema, nameOfField(field), hints), ...(field.isOptional ? [undefined] : [])];
}

const aroundNumbers = ({ numbers }: Hints): number[] =>
  numbers.slice(0, 3).flatMap((number) => [number + 1, number, number - 1]);

const lengthsFor = (hints: Hints): number[] =>
  [...new Set([1, 2, ...aroundNumbers(hints), 0])].filter(
    (length) => Number.isInteger(length) && length >= 0 && length <= MAX_COUNT,
  );

const IS_TEXT = /(^(id|arn|name)|Id|Arn|Name|[eE]ndpoint|[aA]ddress)$/;

function presentValues(schema: Schema | undefined, name: string, hints: Hints): Json[] {
  if (schema?.enum.length) return schema.enum.slice(0, MAX_CHOICES);
  const texts = hints.texts.slice(0, MAX_TEXTS).flatMap(textsLike);
  const numbers = aroundNumbers(hints);
  switch (schema?.type) {
    case 'boolean':
      return [true, false];
    case 'integer':
    case 'number':
      return [
        ...new Set([
          ...numbers,
          smallestOf(schema, name),
          2,
          0,
          ...boundsOf(schema).filter((bound) => bound !== undefined),
        ]),
      ].filter((value) => isSafe(value, name));
    case 'array': {
      const singles =
        schema.items?.type === 'string' ? presentValues(schema.items, name, hints).map((item) => [item]) : [];
      return [...singles, ...lengthsFor(hints).map((length) => listOf(schema, name, length))];
    }
    case 'object': {
      const entries = mapValueSchema(schema);
      const keyed = entries
        ? texts.flatMap((key) =>
            [fullestOf(entries, key), ...texts.filter((text) => text !== key).slice(0, 3)].map((value) => ({
              [key]: value,
            })),
          )
        : [];
      return [fullestOf(schema, name), ...keyed, smallestOf(schema, name)];
    }
    case 'string':
      // Code compares a number in text, such as a version, once it has parsed it.
      return [
        ...new Set([
          ...texts,
          ...numbers.filter((number) => number > 2).map(String),
          textFor(name, schema),
          ...(hints.isChanged ? [FREE_TEXT, ...formsOf(schema.pattern)] : []),
        ]),
      ];
    case undefined:
      return [
        ...texts,
        ...numbers.filter((value) => isSafe(value, name) && !IS_TEXT.test(name)),
        ...(texts.length > 0 || IS_TEXT.test(name) ? [] : [true]),
        textFor(name, schema),
      ];
  }
}

export const isSafe = (value: Json, name: string): boolean =>
  !/count|replicas|nodes|instances|^num/i.test(name) || Number(value) <= MAX_COUNT;

/** The values at the edges of what a schema admits, which are the first that a narrower one refuses. */
export function edgesOf(field: Field, narrower: Schema | undefined): (Json | undefined)[] {
  const { schema } = field;
  const name = nameOfField(field);
  const edges: Json[] = [];
  if (schema?.type === 'string' && schema.enum.length === 0) {
    const lengths = [schema.minLength ?? 0, Math.min(schema.maxLength ?? 254, 5000)];
    edges.push(
      ...formsOf(schema.pattern),
      ...SPELLINGS,
      ...lengths.map((length) => textFor(name, schema).padEnd(length, 'a').slice(0, length)),
    );
  }
  if (schema?.type === 'integer' || schema?.type === 'number') {
    const [least = -1, most = 100_000] = boundsOf(schema);
    edges.push(least, most, Math.max(least, 0) + 1, ...(schema.type === 'number' ? [Math.max(least, 0) + 0.5] : []));
  }
  if (schema?.type === 'array') {
    const items = edgesOf({ ...field, schema: schema.items, isOptional: false }, narrower?.items).map((item) => [
      item ?? null,
    ]);
    const [item = null] = listOf(schema, name, 1);
    edges.push(
      ...items,
      [item, item],
      listOf(schema, name, Math.min(schema.maxItems ?? (narrower?.maxItems ?? 20) + 1, MAX_LENGTH)),
    );
  }
  const entry = schema && mapValueSchema(schema);
  if (entry) {
    const length = Math.min((narrower?.maxProperties ?? 1) + 1, MAX_LENGTH);
    edges.push(
      Object.fromEntries(Array.from({ length }, (_, index) => [`${FREE_TEXT}${index + 1}`, fullestOf(entry, name)])),
    );
  }
  return [...valuesOf(field, { texts: [], numbers: [] }), ...edges];
}
