import { formatFloat } from '../../languages/go/strconv-float.ts';
import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  objectAt,
  sortedKeys,
  stringAt,
} from '../../manifests/json.ts';
import { IMPORT_META } from './fixed-models.ts';
import { schemaName } from './names.ts';

/** One version of a kind. */
export interface ModelledType {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

const KEYWORDS = new Set(
  (
    'all and as assert check elif else filter final for if import in is lambda map mixin not or protocol relaxed rule ' +
    'schema type'
  ).split(' '),
);
const SCALARS: Readonly<Record<string, string>> = { string: 'str', boolean: 'bool', integer: 'int', number: 'float' };
/** The generator leaves the text of these unchecked. */
const OPAQUE_FORMATS = /^(date|datetime|uuid|bsonobjectid|base64|duration)$/;

/** How every model of a kind starts. */
export function typeAttributes(apiVersion: string, kind: string): Record<string, string> {
  return { apiVersion: `apiVersion: "${apiVersion}" = "${apiVersion}"`, kind: `kind: "${kind}" = "${kind}"` };
}

/**
 * The schemas that `kcl import` makes of one version of a CRD. Its oddities are kept, because a function's output and
 * failures follow from them: an object with properties has no default and takes no other key, whatever the CRD says,
 * and an enum binds only an attribute, not the items of a list.
 */
export function crdModel({ group, version, kind }: ModelledType, schema: JsonObject): string {
  const schemas = new Map<string, string>();
  const metadata = `metadata${listAt(schema, 'required').includes('metadata') ? '' : '?'}: v1.ObjectMeta`;
  const fixed = { ...typeAttributes(`${group}/${version}`, kind), metadata };

  function declare(name: string, stem: string, object: JsonObject, given: Record<string, string> = {}): string {
    const properties = objectAt(object, 'properties') ?? {};
    const required = new Set(listAt(object, 'required'));
    const checks: string[] = [];
    const attributes = sortedKeys({ ...properties, ...given }).map((key) => {
      if (Object.hasOwn(given, key)) return given[key];
      const property = objectAt(properties, key) ?? {};
      const isPlain = /^[A-Za-z_]\w*$/.test(key);
      const written = KEYWORDS.has(key) ? `$${key}` : isPlain ? key : `"${key}"`;
      const start = `${written}${required.has(key) ? '' : '?'}: `;
      if (hasProperties(property)) return start + nested(stem + schemaName(key), property);
      if (isPlain) checks.push(...checksOf(written, property, required.has(key)));
      const type = typeOf(property, stem, key);
      const choices = listAt(property, 'enum').filter((choice) => choice !== null);
      const fallback = property.default == null ? '' : ` = ${literal(property.default)}`;
      return start + (choices.map(literal).join(' | ') || type) + fallback;
    });
    const body = checks.length > 0 ? [...attributes, 'check:', ...checks.map((check) => `    ${check}`)] : attributes;
    schemas.set(name, `schema ${name}:\n${body.map((line) => `    ${line}\n`).join('')}`);
    return name;
  }

  function nested(words: string, object: JsonObject): string {
    const name = schemaName(words);
    return declare(name, name, object);
  }

  function typeOf(property: JsonObject, stem: string, key: string): string {
    const inner = (member: JsonObject, suffix: string): string =>
      hasProperties(member) ? nested(`${stem} ${schemaName(`${key} ${suffix}`)}`, member) : typeOf(member, stem, key);
    if (property['x-kubernetes-int-or-string'] === true) return 'int | str';
    if (property.type === 'array') return `[${inner(objectAt(property, 'items') ?? {}, 'items0')}]`;
    if (property.type === 'number' && /^int(8|16|32)?$/.test(stringAt(property, 'format'))) return 'int';
    const values = objectAt(property, 'additionalProperties');
    return SCALARS[stringAt(property, 'type')] ?? (values ? `{str:${inner(values, 'Anon')}}` : 'any');
  }

  declare(kind, `${group}.${version}.${kind}`, schema, fixed);
  return ['import regex', IMPORT_META, '_regex_match = regex.match', ...schemas.values()].join('\n');
}

function hasProperties(schema: JsonObject): boolean {
  return Object.keys(objectAt(schema, 'properties') ?? {}).length > 0;
}

/** An optional attribute is checked only if it is set: a number if it is not None, and anything else if it is not empty. */
function checksOf(name: string, property: JsonObject, isRequired: boolean): string[] {
  const ifFilled = isRequired ? '' : ` if ${name}`;
  const ifSet = isRequired ? '' : ` if ${name} not in [None, Undefined]`;
  const ofMembers = (member: JsonObject | undefined, variables: string): string[] =>
    member === undefined || hasProperties(member)
      ? []
      : [
          ...[...boundsOf('_item', member), ...lengthsOf('_item', member)].map(
            (test) => `${test} if _item not in [None, Undefined]`,
          ),
          ...shapesOf('_item', member).map((test) => `${test} if _item`),
        ].map((test) => `all ${variables} in ${name} { ${test} } if ${name}`);
  return [
    ...boundsOf(name, property).map((test) => test + ifSet),
    ...[...lengthsOf(name, property), ...shapesOf(name, property)].map((test) => test + ifFilled),
    ...ofMembers(objectAt(property, 'items'), '_item'),
    ...ofMembers(objectAt(property, 'additionalProperties'), '_, _item'),
  ];
}

function testOf(limit: Json | undefined, write: (limit: string) => string): string[] {
  return typeof limit === 'number' ? [write(literal(limit))] : [];
}

function boundsOf(name: string, { minimum, maximum, exclusiveMinimum, exclusiveMaximum }: JsonObject): string[] {
  return [
    ...testOf(maximum, (limit) => `${name} ${exclusiveMaximum ? '<' : '<='} ${limit}`),
    ...testOf(minimum, (limit) => `${name} ${exclusiveMinimum ? '>' : '>='} ${limit}`),
  ];
}

function lengthsOf(name: string, { format, minLength, maxLength }: JsonObject): string[] {
  if (OPAQUE_FORMATS.test(stringAt(format))) return [];
  return [
    ...testOf(maxLength, (limit) => `len(${name}) <= ${limit}`),
    ...testOf(minLength, (limit) => `len(${name}) >= ${limit}`),
  ];
}

function shapesOf(
  name: string,
  { format, pattern, uniqueItems, minItems, maxItems, multipleOf }: JsonObject,
): string[] {
  const hasPattern = typeof pattern === 'string' && pattern !== '' && !OPAQUE_FORMATS.test(stringAt(format));
  return [
    ...(hasPattern ? [`_regex_match(str(${name}), r"${pattern}")`] : []),
    ...(uniqueItems ? [`isunique(${name})`] : []),
    ...testOf(minItems, (limit) => `len(${name}) >= ${limit}`),
    ...testOf(maxItems, (limit) => `len(${name}) <= ${limit}`),
    ...testOf(multipleOf, (factor) => `multiplyof(int(${name}), int(${factor}))`),
  ];
}

/** As the generator writes it: a million as the float `1e+06`, and a string with nothing escaped. */
function literal(value: Json): string {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number') return formatFloat(value, 'g');
  if (isList(value)) return `[${value.map(literal).join(', ')}]`;
  if (!isObject(value)) return `"${value}"`;
  return `{${sortedKeys(value)
    .map((key) => `"${key}": ${literal(value[key] ?? null)}`)
    .join(', ')}}`;
}
