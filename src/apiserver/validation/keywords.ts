import { formatCheck } from '../../languages/formats/openapi.ts';
import { GoError } from '../../languages/go/errors.ts';
import { compileRegexp } from '../../languages/go/regexp.ts';
import { formatFloat } from '../../languages/go/strconv-float.ts';
import { canonicalJson, isList, type Json, jsonEqual } from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';
import { type Complaint, invalid } from '../field-error.ts';
import type { Schema } from '../schema.ts';

// The OpenAPI keywords that judge one value by itself.

/** Stands for the name of the field in a complaint's detail, so that no name is built for a value that is valid. */
export const fieldName = '\0';

export function enforcedFormat({ format }: Schema): ((text: string) => boolean) | undefined {
  return format === undefined ? undefined : formatCheck(format);
}

export function checkType(value: Json, schema: Schema): Complaint | undefined {
  const { type, intOrString, format = '' } = schema;
  const actual = typeOf(value);
  const expected = intOrString ? 'integer,string' : type;
  if (value === null) return expected === undefined || schema.nullable ? undefined : wrongType(expected, actual);
  const fits = intOrString
    ? actual === 'integer' || actual === 'string'
    : actual === type || (actual === 'integer' && type === 'number');
  if (fits) return undefined;
  if (enforcedFormat(schema) !== undefined) {
    // With a format, the server names Go's type instead, and lets a list pass for a string.
    if (actual === 'integer') return wrongType(format, 'int64');
    if (actual !== 'string' && actual !== 'array') return wrongType(format, actual === 'number' ? 'float64' : '');
    if (!intOrString && type !== 'integer' && type !== 'number') return undefined;
  }
  return expected === undefined ? undefined : wrongType(expected, actual);
}

export function checkEnum(value: Json, schema: Schema): Complaint | undefined {
  if (schema.enum.length === 0 || (value !== null && schema.enum.some((choice) => isChoice(value, choice)))) {
    return undefined;
  }
  const choices = schema.enum.map((choice) =>
    JSON.stringify(typeof choice === 'string' ? choice : canonicalJson(choice)),
  );
  return { type: 'FieldValueNotSupported', value, detail: `supported values: ${choices.join(', ')}` };
}

/** The server converts the value to the type of each choice, which cuts 1.5 down to 1. */
function isChoice(value: Json, choice: Json): boolean {
  return typeof value === 'number' && Number.isInteger(choice)
    ? Math.trunc(value) === choice
    : jsonEqual(value, choice);
}

/** Only the first fault is reported. */
export function checkText(text: string, { maxLength, minLength, pattern }: Schema): Complaint | undefined {
  if (maxLength !== undefined && text.length > maxLength && [...text].length > maxLength) {
    return { type: 'FieldValueTooLong', detail: `may not be more than ${counted(maxLength, 'byte')}` };
  }
  if (minLength !== undefined && text.length < 2 * minLength && [...text].length < minLength) {
    return invalid(text, `${fieldName} in body should be at least ${minLength} chars long`);
  }
  return pattern === undefined || matches(text, pattern)
    ? undefined
    : invalid(text, `${fieldName} in body should match '${pattern}'`);
}

export function checkFormat(text: string, schema: Schema): Complaint | undefined {
  return enforcedFormat(schema)?.(text) === false ? wrongType(schema.format ?? '', text) : undefined;
}

/** For a whole number, the server cuts the fraction off the bound, or off the factor, before it compares. */
export function checkNumber(value: number, schema: Schema): Complaint[] {
  const { multipleOf, minimum, maximum, exclusiveMinimum, exclusiveMaximum } = schema;
  const whole = isInteger(value);
  const adapt = (bound: number): number => (whole ? Math.trunc(bound) : bound);
  const show = (bound: number): string => (whole ? String(adapt(bound)) : formatFloat(bound, 'g'));
  const should = (wish: string): Complaint => invalid(value, `${fieldName} in body should be ${wish}`);

  const complaints: Complaint[] = [];
  if (multipleOf !== undefined && adapt(multipleOf) <= 0) {
    complaints.push(
      invalid(adapt(multipleOf), `factor MultipleOf declared for ${fieldName} must be positive: ${show(multipleOf)}`),
    );
  } else if (multipleOf !== undefined && !isMultiple(value, adapt(multipleOf))) {
    complaints.push(should(`a multiple of ${show(multipleOf)}`));
  }
  if (minimum !== undefined && (exclusiveMinimum ? value <= adapt(minimum) : value < adapt(minimum))) {
    complaints.push(should(`greater than ${exclusiveMinimum ? '' : 'or equal to '}${show(minimum)}`));
  }
  if (maximum !== undefined && (exclusiveMaximum ? value >= adapt(maximum) : value > adapt(maximum))) {
    complaints.push(should(`less than ${exclusiveMaximum ? '' : 'or equal to '}${show(maximum)}`));
  }
  return complaints;
}

export function checkCount(
  count: number,
  minimum: number | undefined,
  maximum: number | undefined,
  noun: 'items' | 'properties',
): Complaint | undefined {
  if (minimum !== undefined && count < minimum)
    return invalid(count, `${fieldName} in body should have at least ${minimum} ${noun}`);
  if (maximum === undefined || count <= maximum) return undefined;
  return { type: 'FieldValueTooMany', value: count, detail: `must have at most ${counted(maximum, 'item')}` };
}

export function isInteger(value: number): boolean {
  return Number.isInteger(value) && Math.abs(value) < 2 ** 63;
}

/** A quotient of floats may be a hair above a whole number, but not below. */
function isMultiple(value: number, factor: number): boolean {
  if (isInteger(value)) return value % factor === 0;
  const quotient = factor < 1 ? (1 / factor) * value : value / factor;
  const whole = Math.trunc(quotient);
  return Number.isSafeInteger(whole) && (quotient === whole || (whole > 0 && quotient - whole < 2e-9 * whole));
}

function matches(text: string, pattern: string): boolean {
  try {
    return compileRegexp(pattern).test(text);
  } catch (error) {
    if (!(error instanceof GoError)) throw error;
    throw new UnsupportedError(`a cluster would refuse the schema, since '${pattern}' is not a valid pattern`);
  }
}

function typeOf(value: Json): string {
  if (typeof value === 'number') return isInteger(value) ? 'integer' : 'number';
  return value === null ? 'null' : isList(value) ? 'array' : typeof value;
}

function wrongType(expected: string, actual: string): Complaint {
  const detail = `${fieldName} in body must be of type ${expected}: ${JSON.stringify(actual)}`;
  return { type: 'FieldValueTypeInvalid', value: actual, detail };
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
