import { type Static, type TObject, type TSchema, type TUnsafe, Type } from 'typebox';
import type { JsonObject } from '../../manifests/json.ts';
import type { PageRequest } from '../../store/pages.ts';
import { MAX_PAGE_SIZE } from '../limits.ts';
import { PROBLEM_TYPE, Problem } from '../problems.ts';

const UUID = '^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$';

const wordsOfPatterns = new Map<string, string>();

/** Text of a certain form. `words` follow "must be" in an error, where the pattern would tell people little. */
export function shaped(pattern: string, words: string, options: Type.TStringOptions = {}): Type.TString {
  wordsOfPatterns.set(pattern, words);
  return Type.String({ pattern, ...options });
}

export const patternInWords = (pattern: string): string | undefined => wordsOfPatterns.get(pattern);

export const Id = shaped(UUID, 'an id as the service gives it');
export const Time = Type.String({ format: 'date-time' });
export const AnyObject = Type.Unsafe<JsonObject>({ type: 'object', additionalProperties: true });

/** Not validated, because an id of the wrong form is simply not found. */
export const IdParams = Type.Object({ id: Type.String() });

export function isId(text: string): boolean {
  return new RegExp(UUID).test(text);
}

export function mapOf<T extends TSchema>(value: T, description: string): TUnsafe<Record<string, Static<T>>> {
  return Type.Unsafe({ type: 'object', additionalProperties: value, description });
}

export function oneOf<const T extends string>(...values: T[]): TUnsafe<T> {
  return Type.Unsafe({ type: 'string', enum: values });
}

export function nullable<T extends Type.TString | Type.TInteger>(schema: T): TUnsafe<Static<T> | null> {
  return Type.Unsafe({ ...schema, type: [schema.type, 'null'] });
}

/** For a request, where a misspelt field must not go unnoticed. */
export function exactly<T extends Type.TProperties>(properties: T): TObject<T> {
  return Type.Object(properties, { additionalProperties: false });
}

export function textParameter(description: string): Type.TOptional<Type.TString> {
  return Type.Optional(Type.String({ minLength: 1, description }));
}

const components = new Map<string, TSchema>();

/** Gives a schema a name in the OpenAPI document, and returns a reference to it. */
export function named<T extends TSchema>(name: string, schema: T): TUnsafe<Static<T>> {
  components.set(name, schema);
  return Type.Unsafe({ $ref: `${name}#` });
}

export function namedSchemas(): object[] {
  return [...components].map(([$id, schema]) => ({ ...schema, $id }));
}

export function described<T extends TSchema>(description: string, schema: T): T {
  return { ...schema, description };
}

const ProblemDocument = named(
  'Problem',
  Type.Object({ type: Type.String(), title: Type.String(), status: Type.Integer(), detail: Type.String() }),
);

export const problems = {
  default: { description: 'An RFC 9457 problem document.', content: { [PROBLEM_TYPE]: { schema: ProblemDocument } } },
};

const DateOrTime = Type.String({ description: 'An RFC 3339 time, or a date, which means its start in UTC.' });

export const pageParameters = {
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: MAX_PAGE_SIZE, default: 20 })),
  cursor: Type.Optional(described('The `next` of the page before.', Id)),
  since: Type.Optional(DateOrTime),
  until: Type.Optional(DateOrTime),
};

export const Order = described('Which come first. `newest` by default.', oneOf('newest', 'oldest'));

/** `whole` by default. `part` takes any part of a value, in any case. */
export const Match = oneOf('whole', 'part');

export function pageOf<T extends TSchema>(item: T): TObject<{ items: Type.TArray<T>; next: TUnsafe<string | null> }> {
  const next = Type.Unsafe<string | null>({ type: ['string', 'null'], description: 'The cursor of the next page.' });
  return Type.Object({ items: Type.Array(item), next }, { description: 'One page, newest first.' });
}

export function pageRequestOf({
  limit = 20,
  cursor,
  since,
  until,
  order,
}: Static<TObject<typeof pageParameters>> & Pick<PageRequest, 'order'>): PageRequest {
  return { limit, cursor, order, since: timeOf('since', since), until: timeOf('until', until) };
}

export function timeOf(parameter: string, text: string | undefined): Date | undefined {
  if (text === undefined) return undefined;
  // A plus sign that was not escaped arrives as a space.
  const written = text.replace(/ (?=\d\d:\d\d$)/, '+');
  const time = new Date(written);
  if (/^\d{4}-\d\d-\d\d(T[\d:.]+(Z|[+-]\d\d:\d\d))?$/i.test(written) && !Number.isNaN(time.getTime())) return time;
  throw new Problem(400, `${parameter} must be a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00Z.`);
}
