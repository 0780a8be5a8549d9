import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { stringAt } from '../../manifests/json.ts';
import type { Location } from '../../support/location.ts';
import { type Spellings, spellingOf } from '../../support/near-miss.ts';
import { type Advice, type CodeContext, meantOr, type Reading } from './advice.ts';
import { lineOf } from './faulty-code.ts';
import { type Action, actionsIn, unclosedBlock } from './template-actions.ts';
import { infixFix, oddKeyFix, subscriptFix } from './template-rewrites.ts';

const OF_HELM = new Map([
  ['required', 'Write {{ if not VALUE }}{{ fail "MESSAGE" }}{{ end }} instead.'],
  ['tpl', 'Put the text in a "define", and call that with "include".'],
  ['lookup', 'Ask for the object with an ExtraResources document.'],
  ['toToml', 'Write the TOML out in the template.'],
  ['fromYamlArray', 'Use "fromYaml", which reads lists too.'],
  ['fromJsonArray', 'Use "fromJson", which reads lists too.'],
]);

const FUNCTIONS: Spellings = {
  b64enc: 'base64 base64encode base64Encode b64encode toBase64',
  b64dec: 'base64decode base64Decode b64decode fromBase64',
  lower: 'toLower lowercase tolower downcase',
  upper: 'toUpper uppercase toupper upcase',
  len: 'length size count',
  toString: 'str string',
  int: 'toInt parseInt integer',
  float64: 'float toFloat',
  printf: 'format sprintf',
  toJson: 'json tojson jsonencode',
  toYaml: 'yaml toyaml yamlencode',
  sha256sum: 'sha256',
  hasPrefix: 'startswith startsWith',
  hasSuffix: 'endswith endsWith',
  trunc: 'truncate',
  trim: 'strip trimSpace',
  sortAlpha: 'sort sorted',
  uniq: 'unique distinct',
  ge: 'gte',
  le: 'lte',
  ne: 'neq',
  eq: 'equal equals',
  true: 'True',
  false: 'False',
  nil: 'null None',
  range: 'for foreach each',
};

const OPERATORS = 'Operators are functions that come first: eq A B, ne, lt, gt, and, or, not, add, sub, mul and div.';

function actionsOf({ run: { step }, code }: CodeContext): Action[] {
  const [left, right] = ['left', 'right'].map((side) => stringAt(step.input, 'delims', side));
  return left && right ? actionsIn(code.text, left, right) : actionsIn(code.text, '{{', '}}');
}

const placeOf = ({ line, column }: Action, { run, code }: CodeContext): Location =>
  locateOrigin(run.step, code.originAt({ line, column }));

/** Go reads on past the missing braces, and complains of whatever it meets there. */
function unclosedAction(context: CodeContext): Advice | undefined {
  const action = actionsOf(context).find(({ isClosed }) => !isClosed);
  if (action === undefined || action.line > context.code.position.line) return undefined;
  return {
    cause: 'An action of the template is opened and not closed.',
    fix: `End it with "${stringAt(context.run.step.input, 'delims', 'right') || '}}'}".`,
    location: placeOf(action, context),
  };
}

function missingEnd(context: CodeContext): Advice {
  const block = unclosedBlock(actionsOf(context));
  return {
    cause: `${block ? `This "${block.keyword}"` : 'A block'} has no "end".`,
    fix: 'Add {{- end }} where the block should stop.',
    location: block && placeOf(block, context),
  };
}

function undefinedVariable(name: string, { code }: CodeContext): Advice {
  const declared = [...code.text.matchAll(/(\$\w+)(?=\s*(?:,\s*\$\w+\s*)?:=)/g)].map(([variable]) => variable);
  return {
    cause: `The variable ${name} is not declared here.`,
    fix: declared.includes(name)
      ? `A variable lasts from its ":=" to the "end" of that block, and a "define" sees none from outside. Declare ${name} before the block and set it with "=", or pass it in.`
      : meantOr(name, declared, `Declare it first:\n  {{- ${name} := "VALUE" }}`),
  };
}

function unknownFunction(name: string, { code }: CodeContext): Advice {
  if (name === 'in')
    return { cause: 'Templates have no "in".', fix: infixFix(lineOf(code)) ?? 'Write (has ITEM LIST).' };
  const instead = OF_HELM.get(name);
  if (instead) return { cause: `"${name}" is a function of Helm, which function-go-templating lacks.`, fix: instead };
  const otherwise = `Text needs quotes, a field a leading "." and a variable a "$". The functions are those of Go, Sprig and function-go-templating.`;
  const line = lineOf(code);
  const spelling = spellingOf(name, FUNCTIONS);
  const fix = code.text.includes(`$${name} :=`)
    ? `Did you mean "$${name}"?`
    : line.includes(`${name}.`)
      ? `A field starts with a dot: ".${name}".`
      : /^(elif|elseif|elsif)$/.test(name)
        ? 'Write "else if".'
        : /^end(if|for|range|with)$/.test(name)
          ? 'Write "end", which closes every kind of block.'
          : spelling
            ? `Did you mean "${spelling}"?`
            : meantOr(name, [...code.names(), 'range', 'define', 'template'], otherwise);
  return { cause: `The template calls "${name}", which is not a function.`, fix };
}

/** Mistakes that the failing line shows better than Go's words for them do. */
const HABITS: readonly (readonly [line: RegExp, advice: Advice])[] = [
  [
    /\{\{-?\s*(?:range|for)\s+[$\w, ]+\sin\s/,
    { cause: 'A loop of a template has no "in".', fix: 'Write {{ range $item := LIST }}.' },
  ],
  [
    /\{\{(?:\s+\/\*|-?\s*(?:#|\/\/))/,
    {
      cause: 'A comment of a template starts right at the braces, with "/*".',
      fix: 'Write it in one of these two ways:\n  {{/* TEXT */}}\n  {{- /* TEXT */}}',
    },
  ],
  [
    /\{\{-[^\s\d]/,
    { cause: 'A "-" that trims white space needs a space after it.', fix: 'Write "{{- " with the space.' },
  ],
  [
    /\{\{(?:[^{}"]|"[^"]*")*\{\{[^{}]*\}\}[^{}]*\}\}/,
    {
      cause: 'An action of the template is inside another.',
      fix: 'Leave out the inner braces. If they hold a call, put parentheses in their place.',
    },
  ],
];

/** For a template that does not parse. */
export const TEMPLATE_SYNTAX: readonly Reading<CodeContext>[] = [
  [
    /unterminated (?:raw )?quoted string/,
    () => ({ cause: 'A string in the template has no closing quote.', fix: 'Close it before the end of the action.' }),
  ],
  [
    /unclosed comment|comment ends before closing/,
    () => ({
      cause: 'A comment of the template is not closed.',
      fix: 'Write it with nothing between the marks and the braces:\n  {{/* TEXT */}}',
    }),
  ],
  [/^/, (_, { code }) => HABITS.find(([pattern]) => pattern.test(lineOf(code)))?.[1]],
  [/^/, (_, context) => unclosedAction(context)],
  [/unexpected EOF/, (_, context) => missingEnd(context)],
  [/function "(\w+)" not defined/, ([name = ''], context) => unknownFunction(name, context)],
  [/undefined variable "(\$\w*)"/, ([name = ''], context) => undefinedVariable(name, context)],
  [
    /unexpected \{\{(end|else)\}\}|found \{\{(else)\}\}/,
    ([stray, second]) => ({
      cause: `This "${stray ?? second}" belongs to no open block.`,
      fix: 'Remove it, or look above for an "end" too many or an "if" that is missing.',
    }),
  ],
  [
    /bad character U\+002[DF] '(.)'/,
    ([character], { code }) => ({
      cause: `A name in a template cannot have a "${character}".`,
      fix:
        oddKeyFix(lineOf(code)) ??
        'Read such a key with "index", and name variables without one. A "-" that trims needs a space before it.\n  {{ index .observed.resources "my-key" }}',
    }),
  ],
  [
    /bad character U\+005B|unexpected "\.\d+" in operand/,
    (_, { code }) => ({
      cause: 'A template reads an item with a function, not with brackets or a dot.',
      fix: subscriptFix(lineOf(code)) ?? 'Write (index LIST 0) or (index MAP "key").',
    }),
  ],
  [
    /malformed character constant|unterminated character constant/,
    () => ({ cause: 'Single quotes hold one character in a template, not text.', fix: 'Use double quotes.' }),
  ],
  [
    /unclosed left paren|unexpected right paren|unexpected "\)"/,
    () => ({ cause: 'The parentheses of this action do not match.', fix: 'Add the missing one, or remove the extra.' }),
  ],
  [
    /unexpected "\(" in operand|bad character U\+0028|unexpected "," in/,
    () => ({ cause: 'A template calls a function without parentheses or commas.', fix: 'Write (NAME A B).' }),
  ],
  [
    /unexpected "[=!<>&|+*/%]" in|bad number syntax: "[+-]"|illegal number syntax: "[+-]"|U\+00(?:3D|2B)/,
    (_, { code }) => ({
      cause: 'Templates have no operators such as "==", "&&" or "+".',
      fix: infixFix(lineOf(code)) ?? OPERATORS,
    }),
  ],
  [
    /unexpected <(if|with)> in input/,
    ([keyword]) => ({
      cause: `"else ${keyword}" can only continue a block that starts with "${keyword}".`,
      fix: `Write {{ else }}{{ ${keyword} VALUE }}, and give that an "end" of its own.`,
    }),
  ],
  [
    /missing value for (\w+)/,
    ([keyword]) => ({
      cause: keyword === 'command' ? 'This action is empty.' : `This "${keyword}" has nothing to work on.`,
      fix: 'Give it a value, or remove it.',
    }),
  ],
  [
    /multiple definition of template (".*")/,
    ([name]) => ({ cause: `The template ${name} is defined twice.`, fix: 'Rename or remove one.' }),
  ],
  [
    /manifests:\d+: (.*)/,
    ([problem]) => ({
      cause: `The template does not parse: ${problem?.replace(/ started at \S+/, '')}.`,
      fix: 'Correct this action. A YAML comment is parsed too, so put actions that should not run in {{/* */}}.',
    }),
  ],
];
