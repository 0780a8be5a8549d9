import type { StepRun } from '../../engine/pipeline/trace.ts';
import { objectAt } from '../../manifests/json.ts';
import { choiceAmong, meantOr, type Reading } from './advice.ts';

export const CEL_SYNTAX = 'In CEL, text has quotes, and the operators are ==, !=, &&, || and !.';

const NAME_IT = 'Give it a key of its own:\n  metadata:\n    annotations:\n      {{ setResourceNameAnnotation "KEY" }}';

/** By the field that one type needs, the field that an entry has instead when its type is left out or wrong. */
const OTHER_TYPES: Readonly<Record<string, string>> = {
  ref: 'a selector, write "type: Selector"',
  selector: 'a ref, write "type: Reference"',
  valueFromFieldPath: 'a value, write "type: Value"',
  value: 'a valueFromFieldPath, write "type: FromCompositeFieldPath"',
};

/** For a step's input, and for the objects that its code writes. */
export const FUNCTION_INPUTS: readonly Reading<StepRun>[] = [
  [
    /invalid function input: source is required/,
    (_, { step }) => ({
      cause: 'The step does not say where its template is.',
      fix: `Add this to its input:\n  source: ${objectAt(step.input, 'fileSystem') ? 'FileSystem' : 'Inline'}`,
    }),
  ],
  [
    /invalid function input: (\S+)(?: or \S+)? should be provided/,
    ([field]) => ({
      cause: `The step's source needs ${field}, which is missing or empty.`,
      fix: 'Add it, or change "source" to the one that the input has.',
    }),
  ],
  [
    /cannot read tmpl from the folder \{(.*?)\}/,
    ([folder]) => ({
      cause: `The function has no folder ${folder}.`,
      fix: 'Correct fileSystem.dirPath, or put the templates there.',
    }),
  ],
  [
    /cannot read tmpl from the environment/,
    () => ({
      cause: 'The environment has no template under that key.',
      fix: 'Load its EnvironmentConfig in an earlier step, and check environment.key.',
    }),
  ],
  [
    /cannot apply template options/,
    () => ({
      cause: 'A template option is not one that Go knows.',
      fix: 'Use missingkey=default, missingkey=zero or missingkey=error.',
    }),
  ],
  [
    /"([^"]*)" template is missing required ".*composition-resource-name" annotation/,
    ([kind]) => ({ cause: `The template writes a resource of kind ${kind} with no resource name.`, fix: NAME_IT }),
  ],
  [
    /Object 'Kind' is missing/,
    (_, { builtin }) => ({
      cause: 'A document has no "kind".',
      fix: `Give it an apiVersion and a kind, indented like its other top-level keys.${builtin === 'function-go-templating' ? ' Look for a "---" too many, too.' : ''}`,
    }),
  ],
  [
    /non-string value in the map under key (".*?")/,
    ([key]) => ({
      cause: `The annotation ${key} is not text.`,
      fix: 'Put its value in quotes, or pipe it through "quote".',
    }),
  ],
  [
    /annotations accessor error/,
    () => ({
      cause: 'The annotations of a resource are empty, or are no object.',
      fix: 'Indent its entries under "annotations", or leave that key out.',
    }),
  ],
  [
    /cannot decode manifest: .*cannot unmarshal/,
    () => ({
      cause: 'The template writes a document that is not an object.',
      fix: 'Look for stray text between two "---", or an action that prints its result. Assign that to $_.',
    }),
  ],
  [
    /invalid kind "(.*?)" for apiVersion "meta\./,
    ([kind = '']) => ({
      cause: `The function has no instruction of kind ${kind}.`,
      fix: choiceAmong(kind, ['CompositeConnectionDetails', 'ClaimConditions', 'Context', 'ExtraResources']),
    }),
  ],
  [
    /duplicate resource names|multiple composed resources with name/i,
    () => ({
      cause: 'Two resources have the same key.',
      fix: 'Give each its own:\n  metadata.annotations = {"krm.kcl.dev/composition-resource-name" = "KEY"}',
    }),
  ],
  [
    /cannot get function input .*unknown name (".*?")/,
    ([name]) => ({
      cause: `The step's input has a field ${name}, which its function does not know there.`,
      fix: 'Remove it.',
    }),
  ],
  [
    /cannot get function input .*cannot unmarshal JSON (\w+) into Go value/,
    ([given]) => ({ cause: `A field of the step's input cannot be of type ${given}.`, fix: 'Correct its type.' }),
  ],
  [
    /ready" annotation value|under key "[\w.]+\/ready"/,
    () => ({ cause: 'The ready annotation has a value that the function refuses.', fix: 'Write "True" or "False".' }),
  ],
  [
    /CEL expression.*Syntax error|cannot (?:parse|compile) .*Syntax error/,
    (_, { step }) => ({ cause: `A CEL expression of step "${step.name}" does not parse.`, fix: CEL_SYNTAX }),
  ],
  [
    /must return a boolean, but will return/,
    () => ({
      cause: 'A CEL expression is not known to give a boolean.',
      fix: 'Compare the value, as in (a.b == true).',
    }),
  ],
  [
    /(?:CEL|expression|condition).*no such key: (\S+)/,
    ([key]) => ({
      cause: `A CEL expression reads "${key}", which is not set.`,
      fix: 'Check the path. If the field is optional, test it first, as in (has(a.b) && a.b == 1).',
    }),
  ],
  [
    /undeclared reference to '(\w+)'/,
    ([name = '']) => ({
      cause: `A CEL expression uses "${name}", which is neither a variable nor a function here.`,
      fix: /^(spec|status|metadata)$/.test(name)
        ? `Write "observed.composite.resource.${name}".`
        : meantOr(name, ['observed', 'desired'], 'The XR is observed.composite.resource, and text has quotes.'),
    }),
  ],
  [
    /undefined field '(\w+)'/,
    ([name = '']) => ({
      cause: `A CEL expression reads "${name}", which a function's request does not have there.`,
      fix: 'The XR is observed.composite.resource, and a composed resource is observed.resources["KEY"].resource.',
    }),
  ],
  [
    /no (?:such|matching) overload/,
    () => ({
      cause: 'A CEL expression combines values of different types.',
      fix: 'Give both sides one type, with int() or string().',
    }),
  ],
  [
    /has no `(\w+)`|(Value|ValueFromFieldPath) cannot be nil/,
    (groups) => {
      const field = groups.find(Boolean)?.replace(/^V/, 'v') ?? '';
      const other = OTHER_TYPES[field];
      return {
        cause: `"${field}" is missing, which this entry's type needs.`,
        fix: `Add it. Or, if the entry has ${other}.`,
      };
    },
  ],
  [
    /cannot get value from field path "(.*?)": .*?(no such field|not a string)/,
    ([path, problem]) => ({
      cause: `A label is taken from ${path}, which ${problem === 'not a string' ? 'is not text' : 'the XR does not have'}.`,
      fix: `Name a field of the XR that holds text. If it is optional, add "fromFieldPathPolicy: Optional".`,
    }),
  ],
  [
    /expected exactly one required resource, got (\d+)/,
    ([count]) => ({
      cause: `The selector must match one EnvironmentConfig, and matches ${count}.`,
      fix: 'Correct its labels, or allow any number with "mode: Multiple".',
    }),
  ],
  [
    /Required (?:environment config|extra resource) (".*?") not found|expected at least \d+/,
    ([name]) => ({
      cause: name ? `The step needs ${name}, which is not found.` : 'The selector matches too few resources.',
      fix: 'Correct its name or labels, or supply it. For "render", pass it with --required-resources.',
    }),
  ],
  [
    /environment config (".*?"): data: no such field/,
    ([name]) => ({
      cause: `The EnvironmentConfig ${name} has no "data".`,
      fix: 'Put its values under "data", which stands beside "metadata". It has no "spec".',
    }),
  ],
  [
    /invalid CIDR prefix address/,
    () => ({ cause: 'The prefix is not a network.', fix: 'Write an address and a length, as in 10.0.0.0/16.' }),
  ],
  [
    /parameters: Required value: (.*)/,
    ([problem = '']) => ({
      cause: `The step's parameters do not fit: ${problem}.`,
      fix: problem.startsWith('specify only one')
        ? 'Remove one of the two.'
        : 'Give the parameter a value, or give its twin that ends in "Field" the path of a field that the XR has.',
    }),
  ],
  [
    /wrong node kind: expected (Sequence|Mapping)Node/,
    ([wanted]) =>
      wanted === 'Sequence'
        ? { cause: '"items" is not a list.', fix: 'Put the resource in brackets:\n  items = [RESOURCE]' }
        : {
            cause: 'An item of "items" is not a resource.',
            fix: 'Join lists with "+", or unpack one with "*", as in [A, *LIST].',
          },
  ],
  [
    /(\S+): Required value/,
    ([field]) => ({ cause: `The step's input lacks ${field}.`, fix: 'Add it, or check its indentation.' }),
  ],
];
