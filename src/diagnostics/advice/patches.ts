import type { StepRun } from '../../engine/pipeline/trace.ts';
import { listAt, stringAt } from '../../manifests/json.ts';
import { type Spellings, spellingOf } from '../../support/near-miss.ts';
import { valuesOf } from '../input-values.ts';
import { BAD_PATTERN, choiceAmong, meantOr, type Reading } from './advice.ts';

const CONVERSIONS = [
  'ToUpper',
  'ToLower',
  'ToJson',
  'ToBase64',
  'FromBase64',
  'ToSha1',
  'ToSha256',
  'ToSha512',
  'ToAdler32',
];

const COMBINE =
  'combine: { variables: [{ fromFieldPath: A }, { fromFieldPath: B }], strategy: string, string: { fmt: "%s-%s" } }';

const TYPES: Spellings = { int: 'integer', bool: 'boolean', float64: 'number float', array: 'list', object: 'map' };

function fieldOf(label: string): { name: string; holder: string; choices: readonly string[] } {
  const [holder = '', field = ''] = label
    .replaceAll(/\[\d+\]/g, '')
    .split('.')
    .slice(-2);
  const name = (field || holder).replace(/Policy$/, '');
  return { name, holder, choices: valuesOf('function-patch-and-transform', holder, name) };
}

/** For function-patch-and-transform, and for `mode: Resources`. */
export const PATCHES: readonly Reading<StepRun>[] = [
  [/(\S+): Invalid value: ".*": invalid regexp/, () => BAD_PATTERN],
  [
    /(\S+): Invalid value: "PatchSet": patch type/,
    () => ({ cause: 'A patch set cannot include another.', fix: "List both sets in the resource's patches." }),
  ],
  [
    /(\S+): Invalid value: "(.*)": (?:unknown|invalid (?:type|format))/,
    ([label = '', value = '']) => {
      const { name, choices } = fieldOf(label);
      if (choices.length === 0) return undefined;
      const cause = value === '' ? `"${name}" is missing.` : `"${value}" is not a value that "${name}" can have.`;
      const spelling = name === 'toType' && spellingOf(value, TYPES);
      if (spelling) return { cause, fix: `Did you mean "${spelling}"?` };
      return {
        cause,
        fix: choices.includes(value) ? 'It needs a later release of the function.' : choiceAmong(value, choices),
      };
    },
  ],
  [
    /(\S+): Required value: /,
    ([label = ''], { step }) => {
      const { name, holder, choices } = fieldOf(label);
      if (name === 'resources' && listAt(step.input, 'resources').length === 0)
        return {
          cause: 'The step has no resources.',
          fix: 'List them under "resources" in its input, or remove the step.',
        };
      const usual = holder === 'string' ? ' With "fmt", that is Format.' : '';
      const fix =
        choices.length > 0
          ? `Add "${name}". ${choiceAmong('', choices)}${usual}`
          : name === 'combine'
            ? `Add it in place of "fromFieldPath":\n  ${COMBINE}`
            : `Add "${name}" here, or check its indentation.`;
      return { cause: `"${name}" is missing.`, fix };
    },
  ],
  [
    /cannot find PatchSet by name (.*)/,
    ([name = ''], { step }) => ({
      cause: `No patch set is called "${name}".`,
      fix: meantOr(
        name,
        listAt(step.input, 'patchSets').map((set) => stringAt(set, 'name')),
        'Add it under "patchSets" in the input of this step. Steps share no patch sets.',
      ),
    }),
  ],
  [
    /key (.*) is not found in map/,
    ([key], { step }) => ({
      cause: `The map has no entry for "${key}".`,
      fix: JSON.stringify(step.input).includes('"map":{"pairs":')
        ? 'Write the entries right under "map", without "pairs".'
        : 'Add one, or correct the value. For a default, use a "match" transform with "fallbackValue".',
    }),
  ],
  [
    /input is required to be a number for math transformer, got (.*)|type (\S+) is not supported for map transform/,
    ([given, ofMap]) => ({
      cause: `A ${given ? 'math transform needs a number' : 'map transform needs text'}, and is given ${given ?? ofMap}.`,
      fix: `Put this before it:\n  - { type: convert, convert: { toType: ${given ? 'int64' : 'string'} } }`,
    }),
  ],
  [
    /type (\S+) is not supported for string convert/,
    ([value = '']) => ({ cause: `"${value}" is not a conversion of text.`, fix: choiceAmong(value, CONVERSIONS) }),
  ],
  [
    /convert transform could not resolve/,
    () => ({
      cause: 'The value cannot be converted to that type.',
      fix: 'Check the source field. Text such as "10Gi" needs "format: quantity" and "toType: float64", and JSON needs "format: json".',
    }),
  ],
  [
    /cannot parse path (".*"): (.*)/,
    ([path]) => ({
      cause: `${path} is not a field path.`,
      fix: 'Write fields with dots, and indexes and dotted keys in brackets: spec.rules[0].labels[example.org/team].',
    }),
  ],
  [
    /(\S+?):? (?:is )?not an (object|array)/,
    ([path, wanted]) => ({
      cause: `The path goes into ${path}, which is not ${wanted === 'array' ? 'a list' : 'an object'}.`,
      fix: 'Correct the path. An item of a list is written [0], and a field .name.',
    }),
  ],
  [
    /composed resource (".*") has no base template/,
    ([key]) => ({
      cause: `The resource ${key} has no "base".`,
      fix: 'Give it one. To patch a resource of an earlier step, use exactly its key as the name.',
    }),
  ],
  [
    /regexp .* had no matches for group (\d+)/,
    ([group]) => ({
      cause: `The regular expression does not match the value, or has no group ${group}.`,
      fix: 'Make it match every value that the field can have, or use a "match" transform with "fallbackValue".',
    }),
  ],
  [
    /(\w+) transform could not resolve: (.*)/,
    ([type, problem]) => ({
      cause: `A ${type} transform fails on its input: ${problem}`,
      fix: 'Check the value of the source field, and what the transforms before this one make of it.',
    }),
  ],
];
