import { type Spellings, spellingOf } from '../../support/near-miss.ts';

/* The syntax of other languages on a template's line, written as Go has it. Each gives a fix only for a plain case. */

const PATH = String.raw`[$.][\w.]*`;
const OPERAND = String.raw`${PATH}|"[^"]*"|\d+|true|false|\([^()]*\)`;

const OPERATORS: Spellings = {
  eq: '== = eq',
  ne: '!= ne',
  lt: '< lt',
  le: '<= le',
  gt: '> gt',
  ge: '>= ge',
  and: '&& and',
  or: '|| or',
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  mod: '%',
};

/** The whole of an action, a condition or a pair of parentheses. */
const INFIX = new RegExp(String.raw`(?:\{\{-?|\bif|:=|\()\s*(${OPERAND})\s+(\S+)\s+(${OPERAND})\s*(?:-?\}\}|\)|\| )`);

/** Patterns backtrack, and a minified template is one long line. */
const LONGEST_LINE = 500;
const find = (pattern: RegExp, line: string): string[] => pattern.exec(line.slice(0, LONGEST_LINE))?.slice(1) ?? [];

export function infixFix(line: string): string | undefined {
  const [left, operator = '', right] = find(INFIX, line);
  const name = spellingOf(operator, OPERATORS);
  if (name !== 'add') return name && `Write (${name} ${left} ${right}).`;
  if (/^\d/.test(left ?? '') || /^\d/.test(right ?? '')) return `Write (add ${left} ${right}).`;
  return `Write (print ${left} ${right}) to join text, or (add ${left} ${right}) for numbers.`;
}

/** A key with a "/" starts with a domain, so it reaches back to the field that holds such keys. */
const QUALIFIED_KEY = new RegExp(
  String.raw`([$.][\w.]*?\b(?:labels|annotations|matchLabels|tags|context))\.([\w.-]+/[\w-]+)([\w.]*)`,
);
const DASHED_KEY = new RegExp(String.raw`(\$\w*(?:\.\w+)*|(?:\.\w+)+)\.(\w+(?:-\w+)+)([\w.]*)(?!\S*/)`);

export function oddKeyFix(line: string): string | undefined {
  const action = line.slice(line.indexOf('{{') + 1);
  const [holder, key, rest] = [...find(QUALIFIED_KEY, action), ...find(DASHED_KEY, action)];
  return key && `Write (index ${holder} "${key}")${rest}.`;
}

const SUBSCRIPT = new RegExp(String.raw`(${PATH})\[(\d+|"[^"]*"|${PATH})\](?!\[)([\w.]*)`);

export function subscriptFix(line: string): string | undefined {
  const [holder, key, rest] = find(SUBSCRIPT, line);
  return key && `Write (index ${holder} ${key})${rest}.`;
}
