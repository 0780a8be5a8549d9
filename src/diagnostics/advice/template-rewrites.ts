import { type Spellings, spellingOf } from '../../support/near-miss.ts';
import { oddKeysIn } from './faulty-code.ts';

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
  has: 'in',
};

/** The whole of an action, a condition or a pair of parentheses. */
const INFIX = new RegExp(String.raw`(?:\{\{-?|\bif|:=|\()\s*(${OPERAND})\s+(\S+)\s+(${OPERAND})\s*(?:-?\}\}|\)|\| )`);

const find = (pattern: RegExp, line: string): string[] => pattern.exec(line)?.slice(1) ?? [];

export function infixFix(line: string): string | undefined {
  const [left, operator = '', right] = find(INFIX, line);
  const name = spellingOf(operator, OPERATORS);
  if (name !== 'add') return name && `Write (${name} ${left} ${right}).`;
  if (/^\d/.test(left ?? '') || /^\d/.test(right ?? '')) return `Write (add ${left} ${right}).`;
  return `Write (print ${left} ${right}) to join text, or (add ${left} ${right}) for numbers.`;
}

export function oddKeyFix(line: string): string | undefined {
  const odd = oddKeysIn(line.slice(line.indexOf('{{') + 1)).find(({ holder }) => /^[$.]/.test(holder));
  return odd && `Write (index ${odd.holder} "${odd.key}")${odd.rest}.`;
}

const SUBSCRIPT = new RegExp(String.raw`(${PATH})\[(\d+|"[^"]*"|${PATH})\](?!\[)([\w.]*)`);

export function subscriptFix(line: string): string | undefined {
  const [holder, key, rest] = find(SUBSCRIPT, line);
  return key && `Write (index ${holder} ${key})${rest}.`;
}
