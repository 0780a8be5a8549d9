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

function wrongType([field, type = '']: readonly string[]): Advice {
  return {
    cause: `${field} has the wrong type.`,
    fix: TYPES[type] ?? 'Write it as an object, with its fields indented under it.',
  };
}

const REFUSALS: readonly Reading<undefined>[] = [
  [about(': expected (\\w+)'), wrongType],
  [about(': Invalid value: [^:]*: \\S+ in body must be of type (\\w+)'), wrongType],
  [
    about(': Unsupported value: (.*?): supported values: ((?:"[^"]*"(?:, )?)+)'),
    ([field, value = '', choices = '']) => ({
      cause: `${field} has a value that its schema does not list.`,
      fix: choiceAmong(value.replaceAll('"', ''), choices.slice(1, -1).split('", "')),
    }),
  ],
  [
    about(': Required value'),
    ([field]) => ({
      cause: `${field} is required, and is not set.`,
      fix: `Set ${field}, or correct the schema that requires it.`,
    }),
  ],
  [
    about(': field not declared in schema'),
    ([field]) => ({
      cause: `${field} is not in the schema.`,
      fix: 'Check its spelling and its indentation, or remove it.',
    }),
  ],
  [
    about(': (?:Invalid value|Too long|Too many|Duplicate value|Forbidden)'),
    ([field]) => ({
      cause: `${field} breaks a rule of its schema.`,
      fix: `Give ${field} a value that meets the rule in the message.`,
    }),
  ],
  [
    /needs both an apiVersion and a kind/,
    () => ({ cause: 'A resource has no type.', fix: 'Give it both, at its top level.' }),
  ],
];

/** For the first field that the API server names as it refuses an object. */
export function refusalAdvice(message: string): Advice | undefined {
  return adviceFor(REFUSALS, message, undefined);
}
