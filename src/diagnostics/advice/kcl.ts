import { locateOrigin } from '../../engine/pipeline.ts';
import type { FaultyCode } from '../../functions/function.ts';
import { absentValue } from './absent-value.ts';
import { type Advice, type CodeContext, meantOr, type Reading } from './advice.ts';

const SPELLINGS = new Map(
  Object.entries({ true: 'True', false: 'False', null: 'None', nil: 'None', none: 'None', undefined: 'Undefined' }),
);
const OF_PARAMS = new Set(['oxr', 'ocds', 'dxr', 'dcds', 'ctx']);
const CLOSERS: Readonly<Record<string, string>> = { '{': '}', '[': ']', '(': ')' };
const BRACKET = /"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*|[{}[\]()]/g;

const wordsIn = ({ text }: FaultyCode): string[] => [...new Set(text.match(/[A-Za-z_]\w*/g))];
const lineOf = ({ text, position }: FaultyCode): string => text.split('\n')[position.line - 1] ?? '';

function undefinedName(name: string, { code }: CodeContext): Advice {
  const cause = `The name "${name}" is not defined.`;
  const spelling = SPELLINGS.get(name);
  if (spelling) return { cause, fix: `KCL writes it "${spelling}".` };
  if (code.modules?.().includes(name)) return { cause, fix: `Add this at the top:\n  import ${name}` };
  const assigned = [...code.text.matchAll(/^\s*(?:schema +|import .*?)?(\w+) *(?:=|:|$)/gm)].map(
    ([, word = '']) => word,
  );
  const otherwise = OF_PARAMS.has(name)
    ? `Add this at the top:\n  ${name} = option("params").${name}`
    : 'Assign or import it first. If it is text, put it in quotes.';
  if (assigned.includes(`_${name}`)) return { cause, fix: `Did you mean "_${name}"?` };
  return { cause, fix: OF_PARAMS.has(name) ? otherwise : meantOr(name, [...assigned, ...code.names()], otherwise) };
}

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
    fix: `Add the "${CLOSERS[culprit[0]]}" that belongs to it.`,
    location: locateOrigin(run.step, code.originAt(position)),
  };
}

/** Syntax of other languages, by what the line has outside its strings. */
const HABITS: readonly (readonly [pattern: RegExp, fix: string])[] = [
  [/\bf""/, 'KCL has no f-strings. Any string takes "${VALUE}".'],
  [/&&|\|\||!(?!=)/, 'KCL writes "and", "or" and "not".'],
  [/\belse +if\b.*:\s*$/, 'KCL writes "elif".'],
  [/^\s*\/\//, 'A comment starts with "#".'],
  [/\s\?\s.*:/, 'KCL writes "A if CONDITION else B".'],
  [/\?\?/, 'KCL writes "VALUE or DEFAULT".'],
  [/^\s*for\b.*:\s*$/, 'KCL has no loop statement. Write "[ITEM for NAME in LIST]".'],
  [/^\s*(el)?if\b[^=!<>:]*=[^=]*:/, 'Compare with "==".'],
  [/^\s*((el)?if\b[^:]*|else\s*|schema\b[^:]*)$/, 'End the line with ":".'],
  [/=.*\bif\b(?!.*\b(else|for)\b)/, 'Give it an "else", or write "if CONDITION: KEY = VALUE".'],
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
  [/name '(\w+)' is not defined/, ([name = ''], context) => undefinedName(name, context)],
  [
    /Cannot find the module (\S+)/,
    ([name = ''], { code }) => ({
      cause: `The module "${name}" is not found.`,
      fix: meantOr(
        name,
        code.modules?.() ?? [],
        'Check its path, or list its package in kcl.mod or in spec.dependencies.',
      ),
    }),
  ],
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
    /invalid value '(\w+)' to load attribute '(\w+)'/,
    ([type, name]) => ({
      cause: `A value of type ${type} has no "${name}".`,
      fix:
        type === 'list'
          ? 'Add to a list with "LIST + [ITEM]", count it with len(), and read its items with [0] or a comprehension.'
          : 'Check the path. For a method of text, convert the value with str() first.',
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
    /expected (\d+) positional arguments?, found (\d+)/,
    ([wanted, given]) => ({
      cause: `The number of arguments is ${given}, and the function takes ${wanted}.`,
      fix: 'Pass one for each parameter, or give the parameter a default.',
    }),
  ],
  [
    /invalid literal for (int|float)\(\)/,
    ([type]) => ({
      cause: `${type}() is given text that is not a number.`,
      fix: 'Check that it reads the right field, and strip any unit first, as with removesuffix("Gi").',
    }),
  ],
  [
    /unsupported operand type\(s\) for (\S+): '(\w+).*' and '(\w+)/,
    ([operator, left, right]) => ({
      cause: `"${operator}" cannot combine ${left} with ${right}.`,
      fix: [left, right].includes('dict')
        ? 'Merge objects with "|".'
        : 'Give both sides one type, with str(), int() or float(). Text can also take a value as "${VALUE}".',
    }),
  ],
  [
    /attribute '(\w+)' not found in|has no attribute '(\w+)'|Cannot add member '(\w+)' to schema|(\w+): No such member/,
    (groups, { code }) => {
      const name = groups.find(Boolean) ?? '';
      const otherwise = 'Check the name against its schema or module, and the level at which it is written.';
      return {
        cause: `There is no "${name}" here.`,
        fix: meantOr(name, [...wordsIn(code), ...code.names()], otherwise),
      };
    },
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
