import { absentValue } from './absent-value.ts';
import { type Advice, BAD_PATTERN, type CodeContext, meantOr, type Reading } from './advice.ts';
import { lineOf } from './faulty-code.ts';
import { shortDig } from './short-dig.ts';
import { adviceOnCall, howToCall } from './template-calls.ts';
import { infixFix } from './template-rewrites.ts';
import { kindOfGoType } from './template-signatures.ts';

const nameOf = (goType = ''): string => kindOfGoType(goType) ?? `a ${goType}`;

const EMPTY_VALUES: Readonly<Record<string, string>> = { text: '""', 'an object': 'dict', 'a list': 'list' };

function needsValue({ run }: CodeContext, need: string, empty = '"VALUE"'): Advice {
  return absentValue(
    run,
    need,
    `Give it a default, as in (FIELD | default ${empty}), or put this inside {{ with FIELD }}.`,
  );
}

const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

function notAnObject(written: string, field: string, goType: string): Advice {
  const isOfRequest = written.startsWith(`.${field}`) && /^(observed|desired|context|\w+Resources)$/.test(field);
  if (isOfRequest) {
    return {
      cause: `Inside "range", "with" or "define", the dot is no longer the request, so it has no "${field}".`,
      fix: `Write "$.${field}". A "define" has only what it is passed.`,
    };
  }
  return {
    cause: `This reads the field "${field}" of ${kindOfGoType(goType) ?? 'a value'}, which has no such field.`,
    fix: goType.endsWith('Condition')
      ? `The fields of a condition start with a capital: ".${capitalised(field)}".`
      : goType === 'string'
        ? 'Check the path. Text that holds JSON or YAML needs "fromJson" or "fromYaml" first.'
        : 'Check the path. A list needs "index" or "range", and inside "range" or "with" the dot is the item.',
  };
}

function indexFix({ code }: CodeContext): string {
  const index = code.calls?.()[0]?.given.at(-1)?.spelling ?? '';
  if (code.text.includes(`range ${index} :=`))
    return `With one variable, "range" gives the item. For its index too, write {{ range ${index}, $item := LIST }}.`;
  return /^"\D/.test(index)
    ? 'Leave out the keys that go too deep. Of a list, take an item first, as in (index LIST 0).'
    : 'Write the index without quotes, or pipe it through "int".';
}

function usageIn({ code }: CodeContext): string {
  const [call] = code.calls?.() ?? [];
  return call ? ` ${howToCall(call)}` : '';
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
  [/(?:got|type|is|comparison:) map\b/, (_, { run }) => shortDig(run)],
  [
    /wrong number of args|wrong type for value; expected .+; got (?!interface \{\}$)|: expected [\w ]+; found|can't handle|error calling/,
    (_, { code }) => adviceOnCall(code.calls?.() ?? []),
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
    ([name = ''], context) =>
      needsValue(context, `and "${name}" needs a value`, /^(index|dig)$|[dD]eepCopy$/.test(name) ? 'dict' : 'list'),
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
    /wrong type for value; expected (.+); got (.+)|: expected ([\w ]+); found|can't handle .* for arg of type (.+)/,
    ([wanted, , ofLiteral, ofComposite], context) => ({
      cause: `A function needs a value of Go's type ${wanted ?? ofLiteral ?? ofComposite} here, and is given another.`,
      fix: `Convert the value first.${usageIn(context)}`,
    }),
  ],
  [
    /cannot index slice\/array with/,
    (_, context) => ({
      cause: 'A list, or text, is indexed with something other than a number.',
      fix: indexFix(context),
    }),
  ],
  [
    /at <([^>]*)>: can't evaluate field (\w+) in type (.*)/,
    ([written = '', field = '', goType = '']) => notAnObject(written, field, goType),
  ],
  [
    /(\w+) is an unexported field/,
    ([field = '']) => ({ cause: `The field "${field}" cannot be read.`, fix: `Write ".${capitalised(field)}".` }),
  ],
  [
    /can't give argument to non-function|has arguments but cannot be invoked|is not a method but has arguments/,
    (_, { code }) => ({
      cause: 'A value is followed by another, as if it were a function.',
      fix:
        infixFix(lineOf(code)) ?? 'The function comes first, as in (eq A B), or after a "|". Join text with "printf".',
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
    /no template "([^"]*)" associated|template "([^"]*)" not defined/,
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
  [/error parsing regexp/, () => BAD_PATTERN],
  [
    /divide by zero|division by 0/,
    () => ({
      cause: 'This divides by zero. A field that is not set, and text that is no number, count as 0.',
      fix: 'Check the path of the divisor, or give it a default, as in (FIELD | default 1).',
    }),
  ],
  [
    /error calling len: len of type (\S+)/,
    ([goType]) => ({
      cause: `"len" counts a list, an object or text, and is given ${nameOf(goType)}.`,
      fix: 'Check the path. If the value is the count itself, leave "len" out.',
    }),
  ],
  [
    /error calling index: value has type \w+; should be string/,
    () => ({
      cause: 'An object is indexed with a number, as if it were a list.',
      fix: 'Give its key in quotes, or take an item of (values OBJECT).',
    }),
  ],
  [
    /error calling index: can't index item of type (\S+)/,
    ([goType]) => ({
      cause: `"index" reaches ${nameOf(goType)}, which has no items.`,
      fix: 'Check the path, and leave out the keys that go too deep.',
    }),
  ],
  [
    /missing argument for comparison/,
    () => ({
      cause: '"eq" is given one value, and compares two.',
      fix: 'Write both inside the parentheses: (eq A B).',
    }),
  ],
  [
    /.*error calling (\w+): (.*)/,
    ([name, problem], context) => ({
      cause: `"${name}" fails on what it is given: ${problem}`,
      fix: `Check the values of its arguments.${usageIn(context)}`,
    }),
  ],
];
