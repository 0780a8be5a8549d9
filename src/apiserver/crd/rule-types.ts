import { durationType, timestampType } from '../../languages/cel/kubernetes/signatures.ts';
import {
  boolType,
  bytesType,
  doubleType,
  dynType,
  intType,
  listOf,
  mapOf,
  messageType,
  stringType,
  type Type,
} from '../../languages/cel/types.ts';
import { own } from '../../manifests/json.ts';
import { mapValueSchema, type Schema } from '../schema.ts';
import { resourceSchema, unescapeName } from '../validation/rule-values.ts';

const SCALARS = { boolean: boolType, integer: intType, number: doubleType };
const FORMATS = { byte: bytesType, duration: durationType, date: timestampType, 'date-time': timestampType };
const ESCAPES = { __: 'underscores', '.': 'dot', '-': 'dash', '/': 'slash' };

/** The fields that a rule can read in an object. */
export function visibleFields(schema: Schema, isResource = schema.embeddedResource): ReadonlyMap<string, Schema> {
  if (!isResource) return schema.properties;
  const metadata = schema.properties.get('metadata');
  const declaresAll =
    ['apiVersion', 'kind'].every((name) => schema.properties.has(name)) &&
    ['name', 'generateName'].every((name) => metadata?.properties.get(name)?.type === 'string');
  return declaresAll ? schema.properties : new Map([...schema.properties, ...resourceSchema.properties]);
}

/**
 * The type that a rule sees, or none for a value that it cannot read. Each object has a type of its own, called after
 * where it is.
 */
export function ruleType(schema: Schema, name: string, isResource = schema.embeddedResource): Type | undefined {
  const { type, items, format = '' } = schema;
  if (schema.intOrString) return dynType;
  if (type === 'string') return own(FORMATS, format) ?? stringType;
  if (type !== 'array' && type !== 'object') return type && SCALARS[type];
  const element = type === 'array' ? items : mapValueSchema(schema);
  if (element !== undefined) {
    const elementType = ruleType(element, `${name}[*]`);
    return elementType && (type === 'array' ? listOf(elementType) : mapOf(stringType, elementType));
  }
  const fields = [...visibleFields(schema, isResource)].flatMap(([field, property]) => {
    const fieldType = ruleType(property, `${name}.${field}`);
    return fieldType ? spellingsOf(field).map((spelling) => [spelling, fieldType] as const) : [];
  });
  return messageType(name, Object.fromEntries(fields));
}

/** A field with the name of a reserved word may be written with or without underscores around it. */
function spellingsOf(field: string): string[] {
  const escaped = field.replaceAll(/__|[./-]/g, (part) => `__${own(ESCAPES, part)}__`);
  return isReservedWord(field) ? [field, `__${field}__`] : [escaped];
}

export function isReservedWord(name: string): boolean {
  return unescapeName(`__${name}__`) === name;
}
