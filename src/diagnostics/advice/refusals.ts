import type { FieldError } from '../../apiserver/field-error.ts';
import { describe, type Refused } from '../../apiserver/refusal.ts';
import { fieldAt } from '../../functions/paths.ts';
import { isObject } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { nearMiss } from '../../support/near-miss.ts';
import { schemaAt } from '../lists.ts';
import { undeclaredFieldFix } from '../meant-path.ts';
import { type Advice, adviceFor, choiceAmong, type Reading } from './advice.ts';

const FIELD = String.raw`\.?([\w./[\]="-]+)`;
const about = (rest: string): RegExp => new RegExp(`(?:^|[\\s[])${FIELD}${rest}`);

const TYPES: Readonly<Record<string, string>> = {
  string: 'Put the value in quotes, or in a template pipe it through "quote".',
  numeric: 'Write the number without quotes or units.',
  integer: 'Write a whole number, without quotes or units.',
  number: 'Write the number without quotes or units.',
  boolean: 'Write true or false, without quotes.',
  list: 'Write it as a list, with "- " before each item.',
  array: 'Write it as a list, with "- " before each item.',
};

export const howToWrite = (type: string): string =>
  TYPES[type] ?? 'Write it as an object, with its fields indented under it and no "- " before them.';

/** What a value must be, by the server's words for the rule that it breaks. */
const RULES: readonly (readonly [pattern: RegExp, fix: string])[] = [
  [/should be ((?:greater|less) than (?:or equal to )?\S+|a multiple of \S+)/, 'Use a number that is $1.'],
  [/should match ('.*')/, 'Use text that matches $1.'],
  [/(?:may not be|no) (?:more|longer) than (\d+)/, 'Shorten it to $1 characters. In a template, "trunc $1" does that.'],
  [/should be at least (\d+) chars/, 'Use at least $1 characters.'],
  [/(?:should|must) have at most (\d+)/, 'Leave no more than $1 in it.'],
  [/should have at least (\d+)/, 'Put at least $1 in it.'],
  [/RFC 1123 subdomain/, 'Use only lower-case letters, digits, "-" and ".", with a letter or digit at each end.'],
  [/RFC 1123 label|DNS-1035/, 'Use only lower-case letters, digits and "-", with a letter first and no "-" last.'],
  [
    /a valid label must|name part must/,
    'Use only letters, digits, "-", "_" and ".", with a letter or digit at each end.',
  ],
  [/^Duplicate value/, 'Remove or rename one of the two.'],
];

const firstError = ({ refusal }: Refused): Partial<FieldError> => refusal.errors[0] ?? {};

function wrongType([field, type = '']: readonly string[], refused: Refused): Advice {
  const value = fieldAt(refused.object, firstError(refused).path ?? []);
  const isNested = typeof value === 'object' && value !== null;
  const fix =
    type === 'string' && isNested
      ? 'Give it one piece of text. A document goes under a "|", or in a template through "toJson | quote".'
      : howToWrite(type);
  return { cause: `${field} has the wrong type.`, fix };
}

/** A field beside a missing one that has nearly its name. */
export function lookAlikeOfMissing(refused: Refused): Path | undefined {
  const { type, path = [] } = firstError(refused);
  const holder = fieldAt(refused.object, path.slice(0, -1));
  if (type !== 'FieldValueRequired' || !isObject(holder)) return undefined;
  const declared = schemaAt(refused.schema, path.slice(0, -1))?.properties;
  const undeclared = Object.keys(holder).filter((field) => declared?.has(field) === false);
  const written = nearMiss(String(path.at(-1)), undeclared);
  return written === undefined ? undefined : path.with(-1, written);
}

function missingFieldFix(field: string, refused: Refused): string {
  const { path = [] } = firstError(refused);
  const name = String(path.at(-1));
  const written = lookAlikeOfMissing(refused)?.at(-1);
  if (written !== undefined) return `Did you mean "${name}" for "${written}"?`;
  const declared = schemaAt(refused.schema, path.slice(0, -1))?.properties;
  const meant = declared?.has(name) === false ? nearMiss(name, declared.keys()) : undefined;
  return meant === undefined
    ? `Set ${field}, or correct the schema that requires it.`
    : `The schema has "${name}" under "required", and no such field. Did you mean "${meant}" there?`;
}

const REFUSALS: readonly Reading<Refused>[] = [
  [about(': expected (\\w+)'), wrongType],
  [
    about(': Invalid value: [^:]*: \\S+ in body must be of type (string|integer|number|boolean|array|object)\\b'),
    wrongType,
  ],
  [
    about(': Unsupported value: (.*?): supported values: ((?:"[^"]*"(?:, )?)+)'),
    ([field, value = '', choices = '']) => ({
      cause: `${field} has a value that its schema does not list.`,
      fix: choiceAmong(value.replaceAll('"', ''), choices.slice(1, -1).split('", "')),
    }),
  ],
  [
    about(': Required value'),
    ([field = ''], refused) => ({
      cause: `${field} is required, and is not set.`,
      fix: missingFieldFix(field, refused),
    }),
  ],
  [
    about(': field not declared in schema'),
    ([field], refused) => ({
      cause: `${field} is not in the schema.`,
      fix:
        undeclaredFieldFix(refused.schema, firstError(refused).path ?? []) ??
        'Check its spelling and its indentation, or remove it.',
    }),
  ],
  [
    about(': (?:Invalid value|Too long|Too many|Duplicate value|Forbidden)'),
    ([field], refused) => {
      const { message = '' } = firstError(refused);
      const fixes = RULES.flatMap(([pattern, fix]) => pattern.exec(message)?.[0].replace(pattern, fix) ?? []);
      return {
        cause: `${field} breaks a rule of its schema.`,
        fix: fixes[0] ?? `Give ${field} a value that meets the rule in the message.`,
      };
    },
  ],
  [
    /needs both an apiVersion and a kind/,
    () => ({
      cause: 'A resource has no type.',
      fix: 'Give it both, at its top level. In KCL, the resources go in a list called "items".',
    }),
  ],
];

/** For the first field that the API server names as it refuses an object. */
export function refusalAdvice(refused: Refused): Advice | undefined {
  const { errors, message } = refused.refusal;
  return adviceFor(REFUSALS, describe(errors)[0] ?? message, refused);
}
