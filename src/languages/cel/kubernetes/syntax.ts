import { CelFailure } from '../errors.ts';
import { parseStandard, stringOrComment } from '../parser.ts';
import {
  callOf,
  childrenOf,
  type Expression,
  type Node,
  type ParsedExpression,
  qualifiedNameOf,
  stringLiteral,
} from '../syntax.ts';

// The library knows neither optionals nor two-variable macros, so they are rewritten into what it does know.

/** Stands for a `?` of the optional syntax. No field can have this name: it escapes no reserved word. */
export const mark = '__optional__';

const optionalSyntax = new RegExp(String.raw`${stringOrComment}|([.[{,])\s*\?`, 'g');

/**
 * Each macro by name and number of arguments, in plain CEL. `T` is its target, and `A` to `D` are its arguments.
 * `[x].map(name, body)[0]` binds a name, and a leading underscore marks what users can neither call nor shadow.
 */
const macros = new Map([
  ['or/1', '[T].map(_it, _it.hasValue() ? _it : A)[0]'],
  ['orValue/1', '[T].map(_it, _it.hasValue() ? _it.value() : A)[0]'],
  ['optMap/2', '[T].unwrapOpt().map(A, B).first()'],
  ['optFlatMap/2', '[T].unwrapOpt().map(A, B).unwrapOpt().first()'],
  ['all/3', `_entries(T).all(_it, ${withEntry('C')})`],
  ['exists/3', `_entries(T).exists(_it, ${withEntry('C')})`],
  ['exists_one/3', `_entries(T).exists_one(_it, ${withEntry('C')})`],
  ['existsOne/3', `_entries(T).exists_one(_it, ${withEntry('C')})`],
  ['transformList/3', `_entries(T).map(_it, ${withEntry('C')})`],
  ['transformList/4', `_entries(T).map(_it, ${withEntry('C')}, ${withEntry('D')})`],
  ['transformMap/3', `_merge(_entries(T).map(_it, {_it[0]: ${withEntry('C')}}))`],
  ['transformMap/4', `_merge(_entries(T).map(_it, ${withEntry('C')}, {_it[0]: ${withEntry('D')}}))`],
  ['transformMapEntry/3', `_merge(_entries(T).map(_it, ${withEntry('C')}))`],
  ['transformMapEntry/4', `_merge(_entries(T).map(_it, ${withEntry('C')}, ${withEntry('D')}))`],
]);

function withEntry(body: string): string {
  return `[_it[0]].map(A, [_it[1]].map(B, ${body})[0])[0]`;
}

/** `isFunction` tells a call such as `sets.contains(a, b)` from a method of a variable. */
export function parseKubernetes(source: string, isFunction: (name: string) => boolean): ParsedExpression {
  const parsed = parseMarked(source);
  rewrite(parsed.expr, isFunction);
  return parsed;
}

/** The tree as it is written, with a mark for each `?` of the optional syntax. */
export function parseMarked(source: string): ParsedExpression {
  return parseStandard(source.replace(optionalSyntax, markOptional));
}

/** `a.?b` becomes `a.MARK.b`. Elsewhere `?x` becomes `MARK ? 0 : x`, which takes in the whole of `x`. */
function markOptional(token: string, _quote: string | undefined, before: string | undefined): string {
  if (before === undefined) return token;
  return before === '.' ? `.${mark}.` : `${before}${mark} ? 0 : `;
}

function rewrite(expression: Expression, isFunction: (name: string) => boolean): void {
  if (qualifiedNameOf(expression)?.startsWith('google.protobuf.')) return;
  const { case: kind, value } = expression.exprKind;
  const qualified = kind === 'callExpr' && `${qualifiedNameOf(value.target)}.${value.function}`;
  if (qualified && isFunction(qualified)) become(expression, callOf(qualified, ...value.args));
  else become(expression, withoutMarks(expression));
  for (const child of childrenOf(expression)) rewrite(child, isFunction);
  become(expression, lowered(expression));
}

/** Gives the meaning of marks among the direct parts of an index, list or map. */
function withoutMarks(expression: Expression): Expression {
  const { case: kind, value } = expression.exprKind;
  if (kind === 'callExpr' && value.function === '_[_]') {
    const [owner, key] = [value.args[0], marked(value.args[1])];
    if (owner && key) return callOf('_[_]', callOf('@optional', owner), key);
  } else if (kind === 'listExpr' && value.elements.some(marked)) {
    value.elements = value.elements.map((item) => marked(item) ?? callOf('optional.of', item));
    return callOf('optional.unwrap', { ...expression });
  } else if (kind === 'structExpr' && value.entries.some((entry) => markedKey(entry))) {
    for (const entry of value.entries) {
      const key = markedKey(entry);
      if (key) entry.keyKind = { case: 'mapKey', value: key };
      else entry.value &&= callOf('optional.of', entry.value);
    }
    return callOf('@present', { ...expression });
  }
  return expression;
}

export function marked(expression: Expression | undefined): Expression | undefined {
  const kind = expression?.exprKind;
  const isMarked = kind?.case === 'callExpr' && qualifiedNameOf(kind.value.args[0]) === mark;
  return isMarked ? kind.value.args[2] : undefined;
}

export function markedKey({ keyKind }: Node<'structExpr'>['entries'][number]): Expression | undefined {
  return keyKind.case === 'mapKey' ? marked(keyKind.value) : undefined;
}

/** Selection becomes indexing, which is a function that can be replaced, and each loop reports its length. */
function lowered(expression: Expression): Expression {
  const { case: kind, value } = expression.exprKind;
  if (kind === 'selectExpr' && value.operand && !value.testOnly) {
    return value.field === mark
      ? callOf('@optional', value.operand)
      : callOf('_[_]', value.operand, stringLiteral(value.field));
  }
  if (kind === 'comprehensionExpr') value.iterRange &&= callOf('@range', value.iterRange);
  if (kind !== 'callExpr' || value.target === undefined) return expression;
  const macro = macros.get(`${value.function}/${value.args.length}`);
  return macro === undefined ? expression : expand(macro, value.target, value.args);
}

function expand(macro: string, target: Expression, args: readonly Expression[]): Expression {
  const parts = new Map([['T', target], ...args.map((arg, index) => ['ABCD'.charAt(index), arg] as const)]);
  const hidden = (name: string): string => name.replace(/^_(?=[a-z])/, '@');
  const fill = (expression: Expression): void => {
    for (const child of childrenOf(expression)) fill(child);
    const { case: kind, value } = expression.exprKind;
    if (kind === 'callExpr') {
      value.function = hidden(value.function);
    } else if (kind === 'identExpr') {
      value.name = hidden(value.name);
      become(expression, parts.get(value.name) ?? expression);
    } else if (kind === 'comprehensionExpr') {
      const variable = parts.get(value.iterVar);
      value.iterVar = variable ? nameOf(variable) : hidden(value.iterVar);
      if (value.iterVar === '@it') value.iterRange &&= callOf('@range', value.iterRange);
    }
  };
  const { expr } = parseStandard(macro);
  fill(expr);
  return expr;
}

function nameOf({ exprKind }: Expression): string {
  if (exprKind.case !== 'identExpr') throw new CelFailure('parse', 'argument must be a simple name');
  return exprKind.value.name;
}

function become(expression: Expression, replacement: Expression): void {
  expression.exprKind = replacement.exprKind;
}
