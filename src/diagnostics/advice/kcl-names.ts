import type { FaultyCode } from '../../functions/function.ts';
import { own } from '../../manifests/json.ts';
import { nearMiss, type Spellings, spellingOf } from '../../support/near-miss.ts';
import { listed } from '../../support/text.ts';
import { type Advice, type CodeContext, meantOr, type Reading } from './advice.ts';
import { lineOf, oddKeysIn } from './faulty-code.ts';

/* Names that KCL does not find, and calls that do not fit its library. */

const GLOBALS: Spellings = {
  True: 'true',
  False: 'false',
  None: 'null nil none',
  Undefined: 'undefined',
  str: 'string String toString',
  int: 'integer',
  bool: 'boolean',
  float: 'number',
  len: 'length',
  typeof: 'type',
};

const MEMBERS: Spellings = {
  upper: 'toUpper toUpperCase uppercase',
  lower: 'toLower toLowerCase lowercase',
  strip: 'trim',
  startswith: 'hasPrefix',
  endswith: 'hasSuffix',
  removeprefix: 'trimPrefix',
  removesuffix: 'trimSuffix',
  replace: 'replaceAll sub',
  encode: 'dumps dump stringify marshal b64encode',
  decode: 'loads load safe_load parse unmarshal b64decode',
};

/** What other languages have as a method, by its names. `$` stands for the value before the dot. */
const WITHOUT_METHOD: Spellings = {
  'len($)': 'length len size',
  'ITEM in $': 'contains includes has',
  '$ + [ITEM]': 'append push add',
  '$ + OTHER': 'extend concat',
  '",".join($)': 'join',
  'sorted($)': 'sort',
  '$[0]': 'first',
  '$[-1]': 'last',
  '[RESULT for item in $ if CONDITION]': 'map filter',
  'str($)': 'toString',
  '[key for key in $]': 'keys',
  '[value for key, value in $]': 'values',
  '[[key, value] for key, value in $]': 'items',
  '($[KEY] or DEFAULT)': 'get',
  '$ | OTHER': 'update merge',
};

const GLOBAL_HABITS: Readonly<Record<string, string>> = {
  enumerate: 'Name two variables instead, as in [ITEM for index, item in LIST].',
  return: 'Leave it out. A lambda gives the value of its last line.',
  params: 'Add this at the top:\n  params = option("params")',
};

const OPTIONS = ['params', 'items', 'resource_list', 'env', 'PATH'];
const OF_PARAMS = new Set(['oxr', 'ocds', 'dxr', 'dcds', 'ctx']);

const libraryOf = (code: FaultyCode, module: string): Readonly<Record<string, string>> =>
  own(code.library?.(), module) ?? {};

function undefinedName(name: string, { code }: CodeContext): string {
  const [, key] = new RegExp(String.raw`(?:^|[{,])\s*(${name}[\w.]*[-/][\w./-]+)\s*[=:]`).exec(lineOf(code)) ?? [];
  const read = oddKeysIn(lineOf(code)).find((odd) => odd.key.split(/[-/]/).slice(1).includes(name));
  if (read && !key) return `Write ${read.holder}["${read.key}"]${read.rest} instead.`;
  if (key) return `Put the key in quotes: "${key}".`;
  const spelling = spellingOf(name, GLOBALS);
  if (spelling) return `KCL writes it "${spelling}".`;
  if (own(code.library?.(), name)) return `Add this at the top:\n  import ${name}`;
  const assigned = [...code.text.matchAll(/^\s*(?:schema +|import .*?)?(\w+) *(?:=|:|$)/gm)].map(
    ([, word = '']) => word,
  );
  const bound = (lineOf(code).match(/\b(?:for|lambda) +[\w, ]+/g) ?? []).flatMap((head) => head.split(/\W+/).slice(1));
  const twin = assigned.find((word) => word === `_${name}` || `_${word}` === name);
  if (twin) return `Did you mean "${twin}"?`;
  if (OF_PARAMS.has(name)) return `Add this at the top:\n  ${name} = option("params").${name}`;
  const meant = nearMiss(name, [...assigned, ...bound.filter((word) => word !== 'in'), ...code.names()]);
  const otherwise = 'Assign or import it first. If it is text, put it in quotes.';
  return own(GLOBAL_HABITS, name) ?? (meant ? `Did you mean "${meant}"?` : otherwise);
}

/** How KCL writes what the line calls as a method. */
function withoutMethod(name: string, code: FaultyCode): string | undefined {
  const [, receiver = 'VALUE'] =
    new RegExp(String.raw`(?<![\w.?\])])([\w.?]+?)\??\.${name}\b`).exec(lineOf(code)) ?? [];
  const form = spellingOf(name, WITHOUT_METHOD);
  return form && `KCL has no such method. Write ${form.replace('$', receiver)} instead.`;
}

function unknownMember(name: string, holder: string, { code }: CodeContext): Advice {
  const members = Object.keys(libraryOf(code, holder));
  const spelling = spellingOf(name, MEMBERS);
  const candidates = members.length > 0 ? members : (attributesOf(holder, code) ?? code.text.match(/\w+/g) ?? []);
  const meant = spelling && members.includes(spelling) ? spelling : nearMiss(name, candidates);
  const otherwise =
    members.length > 0
      ? `It has ${listed(members, members.length)}.`
      : 'Check the name against its schema or module, and the level at which it is written.';
  const instead = holder === 'str' || /^[[{]/.test(holder) ? withoutMethod(name, code) : undefined;
  return {
    cause: holder === 'str' ? `Text has no "${name}".` : `There is no "${name}" here.`,
    fix: instead ?? (meant ? `Did you mean "${meant}"?` : otherwise),
  };
}

/** Those of a schema that this file declares with no parent. */
function attributesOf(schema: string, { text }: FaultyCode): string[] | undefined {
  const [, , body] =
    [...text.matchAll(/^schema (\w+):((?:\n(?:[ \t].*)?)*)/gm)].find(([, name]) => name === schema) ?? [];
  return body?.includes('mixin') ? undefined : (body?.match(/(?<=^[ \t]+)\w+(?=\??\s*[:=])/gm) ?? undefined);
}

/** Calling a key that an object lacks gives Undefined, so the error comes only where that is used. */
function methodOfObject({ code }: CodeContext): Advice | undefined {
  const [, name] = /\.(keys|values|items|get|update)\(/.exec(lineOf(code)) ?? [];
  const fix = name && withoutMethod(name, code);
  return fix ? { cause: `An object has no method "${name}".`, fix } : undefined;
}

function unknownOption({ code }: CodeContext): Advice | undefined {
  const [, name] = /\boption\(["'](\w+)["']\)/.exec(lineOf(code)) ?? [];
  if (name === undefined || OPTIONS.includes(name)) return undefined;
  return {
    cause: `The function gives no option called "${name}".`,
    fix: meantOr(name, OPTIONS, `Write option("params").${name}.`),
  };
}

/** The usage of the library function that the failing line calls, if it calls only one. */
function usageOn(code: FaultyCode): string | undefined {
  const usages = [...lineOf(code).matchAll(/(?:(\w*)(\.))?\b(\w+)\(/g)].flatMap(([, owner = '', dot, name = '']) => {
    const ofModule = dot && owner ? own(libraryOf(code, owner), name) : undefined;
    return (ofModule ? `${owner}.${ofModule}` : own(libraryOf(code, dot ? 'str' : ''), name)) ?? name;
  });
  const [only, other] = new Set(usages);
  return other === undefined && only?.includes('(') ? only : undefined;
}

function wrongArguments(cause: string, { code }: CodeContext): Advice {
  const usage = usageOn(code);
  const optional = usage?.includes('?') ? ', where a "?" marks what may be left out' : '';
  return {
    cause,
    fix: usage
      ? `It is called as ${usage}${optional}.`
      : 'Pass one for each parameter, or give the parameter a default.',
  };
}

const wrongCount: Reading<CodeContext>[1] = ([wanted, given], context) =>
  wrongArguments(`The number of arguments is ${given}, and the function takes ${wanted}.`, context);

export const KCL_NAMES: readonly Reading<CodeContext>[] = [
  [
    /name '(\w+)' is not defined/,
    ([name = ''], context) => ({ cause: `The name "${name}" is not defined.`, fix: undefinedName(name, context) }),
  ],
  [
    /Cannot find the module (\S+)/,
    ([name = ''], { code }) => {
      const modules = Object.keys(code.library?.() ?? {}).filter((module) => module !== 'str' && module !== '');
      const meant =
        spellingOf(name, { regex: 're regexp', crypto: 'hashlib uuid', datetime: 'time' }) ?? nearMiss(name, modules);
      return {
        cause: `The module "${name}" is not found.`,
        fix: meant
          ? `Did you mean "${meant}"?`
          : 'Check its path, or list its package in kcl.mod or in spec.dependencies.',
      };
    },
  ],
  [/'NoneType'/, (_, context) => unknownOption(context)],
  [/'UndefinedType'|is not callable/, (_, context) => methodOfObject(context)],
  [
    /invalid value '(?!UndefinedType|NoneType)(\w+)' to load attribute '(\w+)'/,
    ([type, name = ''], { code }) => ({
      cause: `A value of type ${type} has no "${name}".`,
      fix:
        withoutMethod(name, code) ??
        (type === 'list'
          ? 'Read one item with [0], or all with a comprehension.'
          : 'Check the path. For a method of text, convert the value with str() first.'),
    }),
  ],
  [/str object attr '(\w+)' not found/, ([name = ''], context) => unknownMember(name, 'str', context)],
  [
    /(?:attribute '(\w+)' not found in|Cannot add member '(\w+)' to) (?:module |schema )?'(.*?)(?:\(.*\))?'/,
    ([read, written, holder = ''], context) => unknownMember(read ?? written ?? '', holder, context),
  ],
  [
    /attribute '(\w+)' not found|has no attribute '(\w+)'|No attribute named '(\w+)'|(\w+): No such member/,
    (groups, context) => unknownMember(groups.find(Boolean) ?? '', '?', context),
  ],
  [/expect(?:ed|s) (\d+) (?:positional )?arguments?, found (\d+)/, wrongCount],
  [/takes (\d+) positional arguments? but (\d+)/, wrongCount],
  [
    /missing the required argument '(\w+)'/,
    ([name], context) => wrongArguments(`The argument "${name}" is missing.`, context),
  ],
  [
    /unexpected keyword argument '(\w+)'/,
    ([name], { code }) => ({
      cause: `The function has no parameter "${name}".`,
      fix: `Use the names of ${usageOn(code) ?? 'its parameters'}.`,
    }),
  ],
];
