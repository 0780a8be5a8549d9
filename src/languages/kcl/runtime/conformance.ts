import { describeType, type Type } from '../checks/types.ts';
import { fail } from '../errors.ts';
import { Dict } from './dict.ts';
import { spend } from './limits.ts';
import type { Run } from './run.ts';
import { Callable, Float, isInt, typeName, Unit, type Value } from './values.ts';

/** Holds a value to a written type, turning each dict into an instance where the type names a schema. */
export function conform(value: Value, type: Type, run: Run, attribute?: string): Value {
  if (value == null || type.kind === 'any') return value;
  const converted = convert(value, type, run);
  const schema = type.kind === 'schema' ? run.schemaOf(type.declaration) : undefined;
  const isWronglyEmpty =
    schema?.needsConfig === true && value instanceof Dict && value.size === 0 && !run.at.source.isLegacy;
  if (matches(converted, type) && !isWronglyEmpty) return converted;
  const where = attribute === undefined ? '' : ` in the attribute '${attribute}'`;
  return fail(`expect ${describeType(type)}, got ${typeName(value)}${where}${explainMismatch(value, type, run)}`);
}

/** `value as type`, which alone insists on the very schema that it names. */
export function cast(value: Value, type: Type, run: Run): Value {
  const converted = conform(value, type, run);
  const actual = converted instanceof Dict ? converted.instance?.schema.declaration : undefined;
  if (type.kind !== 'schema' || actual === undefined || actual === type.declaration) return converted;
  return fail(`expect ${describeType(type)}, got ${typeName(value)}`);
}

function convert(value: Value, type: Type, run: Run): Value {
  const isPlainDict = value instanceof Dict && !value.instance;
  if (!isPlainDict && !Array.isArray(value)) return value;
  if (type.kind === 'union') {
    for (const member of type.members) {
      const converted = convert(value, member, run);
      if (matches(converted, member)) return converted;
    }
    return value;
  }
  if (Array.isArray(value)) {
    spend(value.length);
    return type.kind === 'list' ? value.map((item) => convert(item, type.item, run)) : value;
  }
  if (type.kind === 'dict') return value.map((item) => convert(item, type.value, run));
  const schema = type.kind === 'schema' ? run.schemaOf(type.declaration) : undefined;
  return schema && schema.unknownKey(value) === undefined ? schema.instantiate(value, [], undefined, run) : value;
}

/** At run time KCL takes any instance for any schema, and does not look at a dict's keys. */
function matches(value: Value, type: Type): boolean {
  if (value == null) return true;
  switch (type.kind) {
    case 'any':
      return true;
    case 'none':
      return false;
    case 'str':
      return typeof value === 'string' && (type.literal ?? value) === value;
    case 'bool':
      return typeof value === 'boolean' && (type.literal ?? value) === value;
    case 'int':
      return isInt(value) && (type.literal ?? value) === value;
    case 'float':
      if (type.literal === undefined) return value instanceof Float || isInt(value);
      return value instanceof Float && value.value === type.literal;
    case 'unit':
      return value instanceof Unit && (type.literal ?? value.text) === value.text;
    case 'list':
      return Array.isArray(value) && value.every((item) => matches(item, type.item));
    case 'dict':
      return value instanceof Dict && !value.instance && value.values.every((item) => matches(item, type.value));
    case 'union':
      return type.members.some((member) => matches(value, member));
    case 'schema':
      return value instanceof Dict && value.instance !== undefined;
    case 'function':
      return value instanceof Callable;
  }
}

function explainMismatch(value: Value, type: Type, run: Run): string {
  if (type.kind === 'list' && Array.isArray(value)) {
    return value.map((item) => explainMismatch(item, type.item, run)).find(Boolean) ?? '';
  }
  if (type.kind !== 'schema' || !(value instanceof Dict)) return '';
  const key = run.schemaOf(type.declaration).unknownKey(value);
  return key === undefined ? '' : `. Schema ${describeType(type)} does not contain attribute ${key}`;
}
