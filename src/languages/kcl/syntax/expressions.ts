import { KclError } from '../errors.ts';
import {
  type Arguments,
  type ArithmeticOperator,
  type Comparison,
  type ComparisonOperator,
  type Constant,
  dottedNames,
  type Expression,
  type Instantiation,
  type Interpolation,
  type Quantifier,
  type UnaryOperator,
} from './ast.ts';
import { parseConfig, parseDict, parseList, parseLoopVariables } from './collections.ts';
import { Cursor } from './cursor.ts';
import { type Token, tokenize } from './lexer.ts';
import { type Hole, numberConstant, stringParts } from './literals.ts';
import { parseLambda } from './statements.ts';

const COMPARISON_LEVELS = [
  ['==', '!='],
  ['in', 'not in'],
  ['is', 'is not'],
  ['<', '<=', '>', '>='],
];
const ARITHMETIC_LEVELS = [['|'], ['^'], ['&'], ['<<', '>>'], ['+', '-'], ['*', '/', '//', '%'], ['**']];
const COMPARISONS = new Set(COMPARISON_LEVELS.flat());

/** From loosest to tightest. Every operator groups to the left, `**` included. */
const PRECEDENCE = new Map(
  [['as'], ['or'], ['and'], ...COMPARISON_LEVELS, ...ARITHMETIC_LEVELS].flatMap((operators, level) =>
    operators.map((operator) => [operator, level + 1] as const),
  ),
);

const WORD_CONSTANTS = new Map<string, boolean | null | undefined>([
  ['True', true],
  ['False', false],
  ['None', null],
  ['Undefined', undefined],
]);

export const NO_ARGUMENTS: Arguments = { positional: [], keywords: [] };

/** expression: operation [if operation else expression] */
export function parseExpression(cursor: Cursor): Expression {
  const whenTrue = parseOperation(cursor);
  if (!cursor.accept('if')) return whenTrue;
  const test = parseOperation(cursor);
  cursor.expect('else');
  const whenFalse = cursor.nested(() => parseExpression(cursor));
  return { kind: 'conditional', test, whenTrue, whenFalse, at: whenTrue.at };
}

/** operation: unary {operator unary}, taking only operators that bind tighter than `floor` */
export function parseOperation(cursor: Cursor, floor = 0): Expression {
  let left = parseUnary(cursor);
  let chain: Comparison | undefined;
  for (;;) {
    const at = cursor.token;
    const isPair =
      (cursor.is('not') && cursor.peek().text === 'in') || (cursor.is('is') && cursor.peek().text === 'not');
    const operator = isPair ? `${at.text} ${cursor.peek().text}` : at.text;
    const precedence = PRECEDENCE.get(operator) ?? 0;
    if (precedence <= floor) return left;
    cursor.advance();
    if (isPair) cursor.advance();
    const right = parseOperation(cursor, precedence);
    if (COMPARISONS.has(operator)) {
      const link = { operator: operator as ComparisonOperator, operand: right };
      chain = chain ? { ...chain, rest: [...chain.rest, link] } : { kind: 'comparison', first: left, rest: [link], at };
      left = chain;
    } else {
      chain = undefined;
      left = combine(left, at, right);
    }
  }
}

function combine(left: Expression, at: Token, right: Expression): Expression {
  const operator = at.text;
  if (operator === 'and' || operator === 'or') return { kind: 'logical', operator, left, right, at };
  if (operator !== 'as') return { kind: 'binary', operator: operator as ArithmeticOperator, left, right, at };
  const names = dottedNames(right);
  if (!names) throw new KclError('CompileError', "keyword 'as' right operand must be a type", right.at);
  return { kind: 'cast', value: left, type: { kind: 'named', names, at: right.at }, at };
}

/** unary: [+ | - | ~ | not] primary. So `not a == b` compares `not a` with `b`. */
function parseUnary(cursor: Cursor): Expression {
  if (!cursor.is('not') && !cursor.is('-') && !cursor.is('+') && !cursor.is('~')) return parsePrimary(cursor);
  const at = cursor.advance();
  return { kind: 'unary', operator: at.text as UnaryOperator, operand: parsePrimary(cursor), at };
}

/** primary: operand {member | subscript | arguments} */
export function parsePrimary(cursor: Cursor): Expression {
  return cursor.nested(() => {
    let value = parseAccesses(cursor, parseOperand(cursor));
    while (cursor.is('(')) {
      value = parseAccesses(cursor, { kind: 'call', callee: value, arguments: parseArguments(cursor), at: value.at });
    }
    return value;
  });
}

function parseAccesses(cursor: Cursor, operand: Expression): Expression {
  let object = operand;
  for (;;) {
    const optional = cursor.is('?') && ['.', '['].includes(cursor.peek().text) && cursor.accept('?');
    if (cursor.accept('.')) object = parseMember(cursor, object, optional);
    else if (cursor.is('[')) object = parseSubscript(cursor, object, optional);
    else return object;
  }
}

function parseMember(cursor: Cursor, object: Expression, optional: boolean): Expression {
  const at = cursor.token;
  return { kind: 'member', object, name: cursor.expectName(), optional, at };
}

/** subscript: '[' expression ']' | '[' [expression] : [expression] [: [expression]] ']' */
function parseSubscript(cursor: Cursor, object: Expression, optional: boolean): Expression {
  const at = cursor.advance();
  const bounds: (Expression | undefined)[] = [];
  do bounds.push(cursor.is(':') || cursor.is(']') ? undefined : parseExpression(cursor));
  while (bounds.length < 3 && cursor.accept(':'));
  if (bounds.length > 1) {
    cursor.expect(']');
    return { kind: 'slice', object, bounds, optional, at };
  }
  const index = bounds[0] ?? cursor.unexpected('an index');
  cursor.expect(']');
  return { kind: 'index', object, index, optional, at };
}

/** arguments: ( {[name =] expression [,]} ). They may span lines only if the first starts a line. */
export function parseArguments(cursor: Cursor): Arguments {
  cursor.expect('(');
  const spansLines = cursor.skipNewline();
  const positional: Expression[] = [];
  const keywords: Arguments['keywords'][number][] = [];
  while (!cursor.accept(')')) {
    const at = cursor.token;
    if (at.kind === 'newline' || at.kind === 'end') cursor.unexpected("')'");
    if (at.kind === 'name' && cursor.peek().text === '=') {
      const name = cursor.expectName();
      cursor.advance();
      keywords.push({ name, value: parseExpression(cursor), at });
    } else {
      if (keywords.length > 0) cursor.fail('positional argument follows keyword argument');
      positional.push(parseExpression(cursor));
    }
    cursor.accept(',');
    if (spansLines) cursor.skipNewline();
  }
  return { positional, keywords };
}

function parseOperand(cursor: Cursor): Expression {
  if (cursor.token.kind === 'string') return parseString(cursor);
  const constant = parseConstant(cursor);
  if (constant) return constant;
  switch (cursor.token.text) {
    case '[':
      return parseList(cursor);
    case '{':
      return parseDict(cursor);
    case 'lambda':
      return parseLambda(cursor);
    case 'all':
    case 'any':
    case 'map':
    case 'filter':
      return parseQuantifier(cursor, cursor.token.text);
    case '(': {
      cursor.advance();
      const inner = parseExpression(cursor);
      cursor.expect(')');
      return inner;
    }
    default:
      return cursor.token.kind === 'name' ? parseNamed(cursor) : cursor.unexpected('an expression');
  }
}

/** A number or one of the four constant words, if the cursor is at one. */
export function parseConstant(cursor: Cursor): Constant | undefined {
  const at = cursor.token;
  if (at.kind === 'number') return numberConstant(cursor.advance());
  if (!WORD_CONSTANTS.has(at.text)) return undefined;
  return { kind: 'constant', value: WORD_CONSTANTS.get(cursor.advance().text), at };
}

export function parseDottedName(cursor: Cursor): Expression {
  const at = cursor.token;
  let value: Expression = { kind: 'name', name: cursor.expectName(), at };
  while (cursor.accept('.')) value = parseMember(cursor, value, false);
  return value;
}

/** named: dotted-name [arguments] [config] */
function parseNamed(cursor: Cursor): Expression {
  const at = cursor.token;
  const callee = parseDottedName(cursor);
  const given = cursor.is('(') ? parseArguments(cursor) : undefined;
  if (cursor.is('{')) return parseInstantiation(cursor, callee, given);
  return given ? { kind: 'call', callee, arguments: given, at } : callee;
}

export function parseInstantiation(cursor: Cursor, schema: Expression, given = NO_ARGUMENTS): Instantiation {
  return { kind: 'instantiation', schema, arguments: given, config: parseConfig(cursor), at: schema.at };
}

/** quantifier: (all | any | map | filter) variables in collection { operation [if expression] } */
function parseQuantifier(cursor: Cursor, operator: Quantifier['operator']): Quantifier {
  const at = cursor.advance();
  const variables = parseLoopVariables(cursor);
  const over = parseCollection(cursor);
  cursor.expect('{');
  const spansLines = cursor.skipNewline();
  const body = parseOperation(cursor);
  const condition = cursor.accept('if') ? parseExpression(cursor) : undefined;
  if (spansLines && !cursor.skipNewline()) cursor.unexpected('the end of the line');
  cursor.expect('}');
  return { kind: 'quantifier', operator, loop: { variables, over, condition }, body, at };
}

/** collection: dotted-name {member | subscript} | string | list | dict. So not even `(a or [])`. */
function parseCollection(cursor: Cursor): Expression {
  if (cursor.token.kind === 'name') {
    const name = parseDottedName(cursor);
    if (name.at.source.isLegacy && (cursor.is('?') || cursor.is('['))) {
      cursor.fail("in this release of KCL, a quantifier's collection takes no '?' or '[': give it a name first");
    }
    return parseAccesses(cursor, name);
  }
  const isLiteral = cursor.token.kind === 'string' || cursor.is('[') || cursor.is('{');
  return isLiteral ? parseOperand(cursor) : cursor.unexpected('a name, a list, a dict or a string');
}

function parseString(cursor: Cursor): Expression {
  const at = cursor.advance();
  const parts = stringParts(at)
    .filter((part) => part !== '')
    .map((part) => (typeof part === 'string' ? part : parseInterpolation(at, part)));
  if (parts.length <= 1 && typeof parts[0] !== 'object') return { kind: 'constant', value: parts[0] ?? '', at };
  return { kind: 'template', parts, at };
}

/** interpolation: expression [: #json | : #yaml] */
function parseInterpolation({ source }: Token, { start, end }: Hole): Interpolation {
  const cursor = new Cursor(tokenize(source, start, end));
  const value = parseExpression(cursor);
  if (!cursor.is(':')) {
    cursor.skipNewline();
    return cursor.atEnd() ? { value, format: undefined } : cursor.unexpected("'}'");
  }
  const written = source.text.slice(cursor.token.offset + 1, end).trimStart();
  const format = (['json', 'yaml'] as const).find((name) => written.toLowerCase() === `#${name}`);
  if (!format) throw new KclError('CompileError', `${written} is a invalid format spec`, cursor.token);
  return { value, format };
}
