import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { absentValue } from './absent-value.ts';
import type { Advice, CodeContext, Reading } from './advice.ts';
import { lineOf } from './faulty-code.ts';
import { KCL_NAMES } from './kcl-names.ts';

const CLOSERS: Readonly<Record<string, string>> = { '{': '}', '[': ']', '(': ')' };
const BRACKET = /"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*|[{}[\]()]/g;

/** The first bracket whose partner is on a line that is indented less than its own, or else the last that has none. */
function unclosedBracket({ run, code }: CodeContext): Advice | undefined {
  const indentAt = (offset: number): number =>
    code.text.slice(code.text.lastIndexOf('\n', offset) + 1, offset + 1).search(/\S/);
  const open: RegExpExecArray[] = [];
  let suspect: RegExpExecArray | undefined;
  for (const match of code.text.matchAll(BRACKET)) {
    if (match[0] in CLOSERS) open.push(match);
    if (!'}])'.includes(match[0])) continue;
    const opener = open.at(-1);
    if (opener === undefined)
      return { cause: `A "${match[0]}" closes nothing.`, fix: 'Remove it, or add the bracket that it should close.' };
    if (CLOSERS[opener[0]] !== match[0]) break;
    if (indentAt(match.index) < indentAt(opener.index)) suspect ??= opener;
    open.pop();
  }
  const culprit = open.length > 0 ? (suspect ?? open.at(-1)) : undefined;
  if (culprit === undefined) return undefined;
  const before = code.text.slice(0, culprit.index).split('\n');
  const position = { line: before.length, column: (before.at(-1)?.length ?? 0) + 1 };
  return {
    cause: `This "${culprit[0]}" is not closed.`,
    fix: `Add the "${CLOSERS[culprit[0]]}" that belongs to it, or remove it if it is one too many.`,
    location: locateOrigin(run.step, code.originAt(position)),
  };
}

/** Syntax of other languages, by what the line has outside its strings. */
const HABITS: readonly (readonly [pattern: RegExp, fix: string])[] = [
  [/^\s*(def|func|function)\s/, 'KCL writes a function as "NAME = lambda A, B { RESULT }".'],
  [/\blambda\b[^{]*$|=>/, 'KCL writes a function as "lambda A, B { RESULT }".'],
  [/^\s*return\b/, 'Leave out "return". A lambda gives the value of its last line.'],
  [/^\s*(let|var|const)\s|:=/, 'KCL assigns with "NAME = VALUE" alone.'],
  [/^\s*from\b.*\bimport\b/, 'KCL writes "import MODULE", or "import MODULE as NAME".'],
  [/^\s*(el)?if\b.*\{\s*$/, 'End the condition with ":" in place of "{", and indent what depends on it.'],
  [/\b(all|any|map|filter) [\w, ]+ in [^{]*$/, 'Put the expression in braces, as in "all x in LIST { x > 0 }".'],
  [/;\s*$/, 'Leave out the ";".'],
  [/\.\.\.\w/, 'KCL unpacks an object with "**", and a list with "*".'],
  [/\bf""/, 'KCL has no f-strings. Any string takes "${VALUE}".'],
  [/&&|\|\||!(?!=)/, 'KCL writes "and", "or" and "not".'],
  [/\belse +if\b.*:\s*$/, 'KCL writes "elif".'],
  [/^\s*\/\//, 'A comment starts with "#".'],
  [/\s\?\s.*:/, 'KCL writes "A if CONDITION else B".'],
  [/\?\?/, 'KCL writes "VALUE or DEFAULT".'],
  [/^\s*for\b.*:\s*$/, 'KCL has no loop statement. Write "[ITEM for NAME in LIST]".'],
  [/^\s*(el)?if\b[^=!<>:]*=[^=]*:|\sif\b[^=!<>:]*=[^=]*(\belse\b|[\]}])/, 'Compare with "==".'],
  [/^\s*((el)?if\b[^:]*|else\s*|schema\b[^:]*)$/, 'End the line with ":".'],
  [/\w +not +None\b/, 'KCL writes "is not None".'],
  [/=(?!.*\bfor\b).*\bif\b(?!.*\belse\b)/, 'Give it an "else", or write "if CONDITION: KEY = VALUE".'],
  [/^\s*[\w.]+[-/][\w./-]+\s*[=:]/, 'Put a key that has a "-" or "/" in quotes.'],
];

function syntaxError(problem: string, { code }: CodeContext): Advice {
  const line = lineOf(code).replaceAll(/"(?:[^"\\]|\\.)*"|#.*/g, '""');
  return {
    cause: `The KCL does not parse: ${problem}.`,
    fix:
      HABITS.find(([pattern]) => pattern.test(line))?.[1] ??
      (/indent/i.test(problem)
        ? 'Indent the line like the others of its block, with spaces.'
        : 'Correct the syntax at the mark, or at the end of the line above.'),
  };
}

function wrongOperands([operator, ...sides]: readonly string[]): Advice {
  // The checker writes a type with its value or its items, as in str(a), [int] and {str:int}.
  const types = sides.map((type) => ({ '[': 'list', '{': 'dict' })[type.charAt(0)] ?? type.replace(/\(.*/, ''));
  const fix = types.every((type) => type === 'dict')
    ? 'Merge objects with "|".'
    : types.includes('list')
      ? 'Add to a list with "LIST + [ITEM]". Make text of one with ",".join(LIST), and count it with len().'
      : operator === '%' && types[0] === 'str'
        ? 'Put the value in the text as "${VALUE}".'
        : 'Give both sides one type, with str(), int() or float(). Text can also take a value as "${VALUE}".';
  return { cause: `"${operator}" cannot combine ${types.join(' with ')}.`, fix };
}

const guarded = ({ run }: CodeContext, need: string, fallback: string): Advice =>
  absentValue(run, need, `Read each step with "?.", and give it a default, as in (a?.b?.c or ${fallback}).`);

export const KCL: readonly Reading<CodeContext>[] = [
  [
    /InvalidSyntax: unterminated string/,
    () => ({
      cause: 'A string has no closing quote.',
      fix: 'Close it. Text of several lines goes between triple quotes.',
    }),
  ],
  [/string's '\$\{' has no/, () => ({ cause: 'A "${" in a string is not closed.', fix: 'Add its "}".' })],
  [/InvalidSyntax/, (_, context) => unclosedBracket(context)],
  [/InvalidSyntax: (.*) \(/, ([problem = ''], context) => syntaxError(problem, context)],
  ...KCL_NAMES,
  [
    /invalid value '(?:UndefinedType|NoneType)' to load attribute '(\w+)'/,
    ([name], context) => guarded(context, `so it has no "${name}"`, '"VALUE"'),
  ],
  [
    /'(?:UndefinedType|NoneType)' (?:object is not (?:iterable|subscriptable)|has no len)/,
    (_, context) => guarded(context, 'and needs a list or an object', '[]'),
  ],
  [/EvaluationError: .*'(?:UndefinedType|NoneType)'/, (_, context) => guarded(context, 'and needs a value', '"VALUE"')],
  [
    /'(?:list|str)' object is not subscriptable with '(\w+)'/,
    ([type]) => ({
      cause: `A list or text is indexed with a value of type ${type}.`,
      fix: 'Index it with a whole number, without quotes. To read a field, take an item first.',
    }),
  ],
  [
    /'(\w+)' object is not (?:iterable|subscriptable)/,
    ([type]) => ({
      cause: `A list is needed here, and the value is of type ${type}.`,
      fix: 'Check the path, or put the value in brackets. To count, use range().',
    }),
  ],
  [
    /division or modulo by zero|division by zero/,
    () => ({ cause: 'This divides by zero.', fix: 'Test the divisor first, as in (a / b if b else 0).' }),
  ],
  [
    /can only concatenate list \(not "(\w+)"/,
    ([type]) => ({ cause: `"+" cannot combine list with ${type}.`, fix: 'Put the item in brackets: LIST + [ITEM].' }),
  ],
  [
    /invalid literal for (int|float)\(\)/,
    ([type]) => ({
      cause: `${type}() is given text that is not a number.`,
      fix: 'Check that it reads the right field, and strip any unit first, as with removesuffix("Gi").',
    }),
  ],
  [
    /unsupported operand type\(s\) for (\S+): '(.+?)' and '(.+)'|'(\S+)' not supported between instances of '(\w+)' and '(\w+)/,
    (groups) => wrongOperands(groups.filter(Boolean)),
  ],
  [
    /attribute '(\w+)' of (\S+) is required/,
    ([name, schema]) => ({
      cause: `${schema} needs "${name}", which is not set.`,
      fix: `Set it, with a default if it comes from an optional field. Or declare it as "${name}?" in the schema.`,
    }),
  ],
  [
    /Can not change the value of '(\w+)'/,
    ([name]) => ({
      cause: `"${name}" is assigned twice.`,
      fix: `Call it "_${name}", which may change, or use another name.`,
    }),
  ],
  [
    /conflicting values on the attribute '(.*?)'/,
    ([name]) => ({
      cause: `"${name}" is given two different values.`,
      fix: 'Remove one, or write the later with "=" in place of ":".',
    }),
  ],
  [
    /argument tuple index out of range/,
    () => ({ cause: 'format() is given fewer values than the text has "{}".', fix: 'Pass one for each "{}".' }),
  ],
  [
    /index out of range/,
    () => ({
      cause: 'This reads past the end of a list.',
      fix: 'Indexes start at 0. Test the len() of the list first.',
    }),
  ],
  [
    /(?:TypeError|EvaluationError): expect(?:ed)? (.+), got (.+) \(/,
    ([wanted, given]) => ({
      cause: `This must be of type ${wanted}, and is ${given}.`,
      fix: 'Convert it with str(), int() or float(), or correct the declared type. A number or boolean has no quotes.',
    }),
  ],
  [
    /Check failed/i,
    () => ({
      cause: "A value fails its schema's check.",
      fix: 'Change the value so that it meets the check, or change the check.',
    }),
  ],
  [
    /\w+(?:Error|Module): ([^]*) \(/,
    ([problem], { code }) =>
      /^\s*assert\b/.test(lineOf(code))
        ? {
            cause: `The KCL refuses this XR: ${problem}`,
            fix: 'Change the XR so that it meets this "assert", or change the condition.',
          }
        : { cause: `KCL stops here: ${problem}`, fix: 'Check the values that this line uses, and their types.' },
  ],
];
