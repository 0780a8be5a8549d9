import { canonicalJson, type Json } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import { fieldSchema, type Schema } from './schema.ts';

const headings = {
  FieldValueDuplicate: 'Duplicate value',
  FieldValueForbidden: 'Forbidden',
  FieldValueInvalid: 'Invalid value',
  FieldValueNotFound: 'Not found',
  FieldValueNotSupported: 'Unsupported value',
  FieldValueRequired: 'Required value',
  FieldValueTooLong: 'Too long',
  FieldValueTooMany: 'Too many',
  FieldValueTypeInvalid: 'Invalid value',
} as const;

export type InvalidityType = keyof typeof headings;

/** One cause of a refusal. */
export interface FieldError {
  /** As the server writes it, which is `<nil>` for the root and for a failed `oneOf` at any depth. */
  readonly field: string;
  /** Where the fault is. For a missing field, where it should be. */
  readonly path: Path;
  /** The server's own types, and `FieldUnknown` for a field that apply finds in no schema. */
  readonly type: InvalidityType | 'FieldUnknown';
  readonly message: string;
}

/** A constraint that Crosscheck could not evaluate. It has neither passed nor failed. */
export interface Undecided {
  readonly field: string;
  readonly path: Path;
  readonly message: string;
}

export interface Findings {
  readonly errors: FieldError[];
  readonly unsupported: Undecided[];
}

export interface Complaint {
  readonly type: InvalidityType;
  readonly value?: Json;
  readonly detail?: string;
}

export const noField = '<nil>';

export function fieldError(path: Path, { type, value, detail }: Complaint, field = fieldText(path)): FieldError {
  const parts = [headings[type], value === undefined ? undefined : canonicalJson(value), detail];
  return { field, path: [...path], type, message: parts.filter(Boolean).join(': ') };
}

export function invalid(value: Json, detail: string): Complaint {
  return { type: 'FieldValueInvalid', value, detail };
}

/** With the schema, the key of a map is written `tags[key]`. OpenAPI's errors have it as `tags.key`. */
export function fieldText(path: Path, root?: Schema): string {
  let text = '';
  let schema = root;
  for (const step of path) {
    const isKey = typeof step === 'number' || (schema?.additionalProperties && !schema.properties.has(step));
    text += isKey ? `[${step}]` : text === '' ? step : `.${step}`;
    schema = schema && (typeof step === 'number' ? schema.items : fieldSchema(schema, step));
  }
  return text || noField;
}
