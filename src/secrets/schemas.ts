import { isList, isObject, type Json, listAt, objectAt, stringAt, valueAt } from '../manifests/json.ts';
import { remembered } from '../support/remembered.ts';

/** It is quicker to look for this than to parse a definition. */
export const PASSWORD_FORMAT: RegExp = /\bformat["']?: *["']?password\b/;

/** The part of a schema that leads to its fields with `format: password`. */
interface Outline {
  readonly format: string | undefined;
  readonly properties: ReadonlyMap<string, Outline>;
  readonly additionalProperties: Outline | boolean | undefined;
  readonly items: Outline | undefined;
}

/** What an XRD or CRD says of passwords. */
export interface PasswordFields {
  readonly kinds: readonly string[];
  /** One for each version, since an object of one may be read in another. */
  readonly schemas: readonly Outline[];
  readonly defaults: readonly string[];
}

export function passwordFieldsOf(definition: Json): PasswordFields {
  const defaults: string[] = [];
  const outlineOf = (schema: Json | undefined): Outline | undefined => {
    if (!isObject(schema)) return undefined;
    if (schema.format === 'password') defaults.push(...textOf(schema.default));
    const properties = Object.entries(objectAt(schema, 'properties') ?? {}).flatMap(([name, field]) => {
      const outline = outlineOf(field);
      return outline ? [[name, outline] as const] : [];
    });
    return {
      format: stringAt(schema, 'format'),
      properties: new Map(properties),
      additionalProperties: outlineOf(schema.additionalProperties),
      items: outlineOf(schema.items),
    };
  };
  const schemas = listAt(definition, 'spec', 'versions').flatMap(
    (version) => outlineOf(valueAt(version, 'schema', 'openAPIV3Schema')) ?? [],
  );
  const kinds = ['names', 'claimNames'].map((names) => stringAt(definition, 'spec', names, 'kind')).filter(Boolean);
  return { kinds, schemas, defaults };
}

/** What a value has in the fields that its schema gives `format: password`. */
export function secretsBySchema(value: Json, schema: Outline | boolean | undefined): string[] {
  if (typeof schema !== 'object' || !leadsToPassword(schema)) return [];
  if (schema.format === 'password') return textOf(value);
  if (isList(value)) return value.flatMap((item) => secretsBySchema(item, schema.items));
  return Object.entries(objectAt(value) ?? {}).flatMap(([key, member]) =>
    secretsBySchema(member, schema.properties.get(key) ?? schema.additionalProperties),
  );
}

const leads = new WeakMap<Outline, boolean>();

/** Few schemas do, and a fleet has thousands of objects for each. */
function leadsToPassword(schema: Outline | boolean | undefined): boolean {
  if (typeof schema !== 'object') return false;
  const { format, properties, additionalProperties, items } = schema;
  return remembered(
    leads,
    schema,
    () => format === 'password' || [...properties.values(), additionalProperties, items].some(leadsToPassword),
  );
}

function textOf(value: Json | undefined): string[] {
  return typeof value === 'string' || typeof value === 'number' ? [String(value)] : [];
}
