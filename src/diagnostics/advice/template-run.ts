import { absentValue } from './absent-value.ts';
import { type Advice, type CodeContext, meantOr, type Reading } from './advice.ts';

const GO_TYPES: readonly (readonly [pattern: RegExp, name: string, conversion: string])[] = [
  [/^string$/, 'text', 'Pipe it through "toString" first.'],
  [/^u?int\d*$/, 'a whole number', 'Pipe it through "int" first.'],
  [/^float/, 'a decimal number', 'Pipe it through "float64" first.'],
  [/^bool$/, 'a boolean', 'Compare it, as in (eq VALUE "true"), or test it with (not (empty VALUE)).'],
  [/^map/, 'an object', 'Pass an object, and check the order of the arguments: a piped value comes last.'],
  [/^\[\]/, 'a list', 'Pass a list, and check the order of the arguments: a piped value comes last.'],
];

const typeOf = (goType = ''): (typeof GO_TYPES)[number] | undefined =>
  GO_TYPES.find(([pattern]) => pattern.test(goType));
const nameOf = (goType = ''): string => typeOf(goType)?.[1] ?? `a ${goType}`;

const ORDER_OF_ARGUMENTS =
  'Check the order of the arguments: most functions take the list or object last, as in (join "," LIST). "toJson" makes text of one.';

const EMPTY_VALUES: Readonly<Record<string, string>> = { text: '""', 'an object': 'dict', 'a list': 'list' };

function needsValue({ run }: CodeContext, need: string, empty = '"VALUE"'): Advice {
  return absentValue(
    run,
    need,
    `Give it a default, as in (FIELD | default ${empty}), or put this inside {{ with FIELD }}.`,
  );
}

function notAnObject(written: string, field: string, goType: string): Advice {
  const isOfRequest = written.startsWith(`.${field}`) && /^(observed|desired|context|\w+Resources)$/.test(field);
  if (isOfRequest) {
    return {
      cause: `Inside "range", "with" or "define", the dot is no longer the request, so it has no "${field}".`,
      fix: `Write "$.${field}". A "define" has only what it is passed.`,
    };
  }
  const capitalised = field.charAt(0).toUpperCase() + field.slice(1);
  return {
    cause: `This reads the field "${field}" of a value that has no such field.`,
    fix: goType.endsWith('Condition')
      ? `The fields of a condition start with a capital: ".${capitalised}".`
      : 'Check the path. A list needs "index" or "range", and inside "range" or "with" the dot is the item.',
  };
}

/** For a template that parses, and fails as it runs. */
export const TEMPLATE_RUN: readonly Reading<CodeContext>[] = [
  [
    /error calling fail: (.*)/,
    ([reason]) => ({
      cause: `The template refuses this XR: ${reason}`,
      fix: 'Change the XR so that it meets the condition around this "fail", or change the condition.',
    }),
  ],
  [
    /invalid value; expected (.+)|wrong type for value; expected (.+); got interface \{\}$/,
    ([wanted, other], context) => {
      const name = nameOf(wanted ?? other);
      return needsValue(context, `and the function that gets it needs ${name}`, EMPTY_VALUES[name]);
    },
  ],
  [
    /nil pointer evaluating .*\.(\w+)$|nil data; no entry for key "(.*)"/,
    ([field, key], context) => needsValue(context, `so it has no "${field ?? key}"`, 'dict'),
  ],
  [
    /map has no entry for key "(.*)"/,
    (_, { run }) =>
      absentValue(run, 'and missingkey=error forbids that', 'Read it with "dig", or test it with "hasKey".'),
  ],
  [
    /error calling (\w+): .*(?:untyped nil|nil pointer|zero Value|is nil|with nil)/,
    ([name], context) => needsValue(context, `and "${name}" needs a value`, name === 'index' ? 'dict' : 'list'),
  ],
  [
    /error calling (\w+): invalid type for comparison/,
    ([name]) => ({
      cause: `"${name}" is given something that it cannot compare, such as a field that is not set.`,
      fix: 'Give an optional field a default, as in (FIELD | default 0). For a list, compare its "len".',
    }),
  ],
  [
    /incompatible types for comparison(?:: (\S+) and (\S+))?/,
    ([left, right]) => ({
      cause: `This compares ${left ? `${nameOf(left)} with ${nameOf(right)}` : 'values of different types'}.`,
      fix: 'Give both sides one type, with "int", "float64" or "toString". A number or boolean has no quotes.',
    }),
  ],
  [
    /wrong type for value; expected (.+); got (.+)/,
    ([wanted, given]) => ({
      cause: `A function needs ${nameOf(wanted)} here, and is given ${nameOf(given)}.`,
      fix: /^(map|\[\])/.test(given ?? '') ? ORDER_OF_ARGUMENTS : (typeOf(wanted)?.[2] ?? ORDER_OF_ARGUMENTS),
    }),
  ],
  [
    /: expected (\w+); found (.*)/,
    ([wanted, found]) => ({
      cause: `A function needs a value of type ${wanted} here, and is given ${found}.`,
      fix: 'Text has quotes and a number has none. Check the order of the arguments too: a piped value comes last.',
    }),
  ],
  [
    /wrong number of args for include: want 2 got 1/,
    () => ({ cause: '"include" is given no data.', fix: 'Pass it some after the name, as in (include "NAME" .).' }),
  ],
  [
    /cannot index slice\/array with/,
    () => ({
      cause: 'A list is indexed with something other than a number.',
      fix: 'Write the index without quotes, or pipe it through "int".',
    }),
  ],
  [
    /wrong number of args for (\w+): want (.+) got (\d+)/,
    ([name, wanted, given]) => ({
      cause: `"${name}" takes ${wanted} argument${wanted?.endsWith(' 1') || wanted === '1' ? '' : 's'}, and is given ${given}.`,
      fix: 'A piped value counts as the last one. A call that is itself an argument needs parentheses: NAME (OTHER A) B.',
    }),
  ],
  [
    /at <([^>]*)>: can't evaluate field (\w+) in type (.*)/,
    ([written = '', field = '', goType = '']) => notAnObject(written, field, goType),
  ],
  [
    /can't give argument to non-function|has arguments but cannot be invoked|is not a method but has arguments/,
    () => ({
      cause: 'A value is followed by another, as if it were a function.',
      fix: 'The function comes first, as in (eq A B), or after a "|". Join text with "printf".',
    }),
  ],
  [
    /range can't iterate over/,
    () => ({
      cause: '"range" is given neither a list nor an object.',
      fix: 'Check the path, or make a list with "splitList".',
    }),
  ],
  [
    /index out of range/,
    () => ({
      cause: 'This reads past the end of a list.',
      fix: 'Indexes start at 0. Test the "len" of the list first.',
    }),
  ],
  [
    /no template "(.*?)" associated|template "(.*?)" not defined/,
    ([included, called], { code }) => {
      const name = included ?? called ?? '';
      const defined = [...code.text.matchAll(/\b(?:define|block)\s+"(.*?)"/g)].map(([, found = '']) => found);
      return {
        cause: `No template is called "${name}".`,
        fix: meantOr(name, defined, 'Add a "define" of that name to this step. Steps share no templates.'),
      };
    },
  ],
  [
    /undefined variable: (\$\w+)/,
    ([name]) => ({ cause: `${name} is set with "=", but was never declared.`, fix: 'Use ":=" the first time.' }),
  ],
  [
    /error calling b64dec|illegal base64/,
    () => ({ cause: 'This decodes text that is not base64.', fix: 'Leave out "b64dec" if the value is plain text.' }),
  ],
  [
    /.*error calling (\w+): (.*)/,
    ([name, problem]) => ({
      cause: `"${name}" fails on what it is given: ${problem}`,
      fix: `Check the types and the order of the arguments of "${name}". A piped value comes last.`,
    }),
  ],
];
