import { mapValueSchema, type Schema } from '../../../apiserver/schema.ts';
import { exampleOf } from '../../../diagnostics/mocks/pattern-example.ts';
import type { Json } from '../../../manifests/json.ts';

export const FREE_TEXT = 'example';
const ZONE = 'us-east-1a';

const BY_FORMAT: Readonly<Record<string, string>> = {
  byte: 'ZXhhbXBsZQ==',
  cidr: '10.0.0.0/16',
  date: '2024-01-01',
  'date-time': '2024-01-01T00:00:00Z',
  duration: '1h',
  email: 'team@example.org',
  ipv4: '10.0.0.1',
  ipv6: '2001:db8::1',
  uri: 'https://example.org',
  uuid: '0a1b2c3d-4e5f-4a6b-8c7d-0a1b2c3d4e5f',
};

/** Code often takes such text apart, so it needs the usual form. */
const BY_NAME: readonly (readonly [RegExp, string])[] = [
  [/cidr|iprange|addressspace/i, '10.0.0.0/16'],
  [/zones?$/i, ZONE],
  [/regions?$|locations?$/i, 'us-east-1'],
  [/version$/i, '1.30.0'],
  [/arns?$/i, 'arn:aws:iam::123456789012:role/example'],
  [/ur[li]s?$/i, 'https://example.org'],
  [/account(id)?$/i, '123456789012'],
  [/(domain|host|hostname)s?$/i, 'app.example.org'],
  [/memory$|storage$/i, '1Gi'],
];

/** The text that is made up for a field. */
export function textFor(name: string, schema: Schema | undefined): string {
  const usual = BY_FORMAT[schema?.format ?? ''] ?? BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? FREE_TEXT;
  const text = schema?.pattern === undefined ? usual : exampleOf(schema.pattern);
  return text.padEnd(schema?.minLength ?? 0, text.at(-1) ?? 'a').slice(0, schema?.maxLength);
}

/** A value with only what its schema requires. It is a guess, which the API server then judges. */
export function smallestOf(schema: Schema | undefined, name: string): Json {
  if (schema?.type === 'array')
    return Array.from({ length: Math.min(schema.minItems ?? 0, 10) }, (_, index) =>
      itemOf(schema, name, index, smallestOf),
    );
  if (schema?.type !== 'object') return scalarOf(schema, name, false);
  const required = [...schema.required, ...([...schema.oneOf, ...schema.anyOf][0]?.required ?? [])];
  const written = required.filter((field) => schema.properties.get(field)?.default === undefined);
  return Object.fromEntries(written.map((field) => [field, smallestOf(schema.properties.get(field), field)]));
}

/** A value with every field, every switch on, and an item in every list. */
export function fullestOf(schema: Schema | undefined, name: string): Json {
  if (schema?.type === 'array') return listOf(schema, name, Math.min(schema.minItems || 1, 10));
  if (schema?.type !== 'object') return scalarOf(schema, name, true);
  const entries = mapValueSchema(schema);
  if (entries) return { [FREE_TEXT]: fullestOf(entries, name) };
  return Object.fromEntries([...schema.properties].map(([field, inner]) => [field, fullestOf(inner, field)]));
}

export function listOf(schema: Schema | undefined, name: string, length: number): Json[] {
  return Array.from({ length }, (_, index) => itemOf(schema, name, index, fullestOf));
}

/** A list of another length. New items are like its first, with other made-up text. */
export function resized(items: readonly Json[], length: number): Json[] {
  const first = JSON.stringify(items[0] ?? FREE_TEXT);
  const another = (index: number): Json =>
    JSON.parse(first.replaceAll(/"(example\d*|zqx[a-p]{4}|mock-[\w-]+)"/g, `"$1${index + 1}"`)) as Json;
  return Array.from({ length }, (_, index) => items[index] ?? another(index));
}

/** Items differ from each other, since code often makes keys of them. */
function itemOf(list: Schema | undefined, name: string, index: number, sample: typeof smallestOf): Json {
  const item = list?.items?.enum[index] ?? sample(list?.items, name);
  if (index === 0) return item;
  const numbered = JSON.stringify(item)
    .replaceAll(`"${FREE_TEXT}"`, `"${FREE_TEXT}${index + 1}"`)
    .replaceAll(`"${ZONE}"`, `"${ZONE.slice(0, -1)}${(10 + (index % 26)).toString(36)}"`)
    .replaceAll('"10.0.', `"10.${index}.`);
  return JSON.parse(numbered) as Json;
}

function scalarOf(schema: Schema | undefined, name: string, isOn: boolean): Json {
  if (schema?.type === 'boolean') return schema.enum[0] ?? isOn;
  const given = schema?.default ?? schema?.enum[0];
  if (given !== undefined) return given;
  if (schema?.type !== 'integer' && schema?.type !== 'number') return textFor(name, schema);
  const [least = -Infinity, most = Infinity] = boundsOf(schema);
  return Math.min(Math.max(schema.multipleOf ?? 1, least), most);
}

/** The least and the greatest number that a schema admits, where it has such limits. */
export function boundsOf({ minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Schema): (number | undefined)[] {
  return [
    minimum === undefined ? undefined : minimum + Number(exclusiveMinimum),
    maximum === undefined ? undefined : maximum - Number(exclusiveMaximum),
  ];
}
