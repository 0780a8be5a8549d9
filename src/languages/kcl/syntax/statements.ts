import { KclError, placed } from '../errors.ts';
import type {
  ArithmeticOperator,
  Assertion,
  Expression,
  Index,
  Lambda,
  Member,
  Parameter,
  Statement,
  Target,
} from './ast.ts';
import { parseBranch } from './collections.ts';
import { Cursor } from './cursor.ts';
import { parseArguments, parseDottedName, parseExpression, parseInstantiation, parseOperation } from './expressions.ts';
import { tokenize } from './lexer.ts';
import { parseSchema } from './schemas.ts';
import type { Source } from './source.ts';
import { parseType } from './types.ts';

const UPDATE_OPERATOR = /^(?:\*\*|\/\/|<<|>>|[-+*/%&|^])=$/;

/** Parses a file. It ends in statements or in an error with a position, whatever the text. */
export function parseModule(source: Source): Statement[] {
  let cursor: Cursor | undefined;
  try {
    cursor = new Cursor(tokenize(source));
    const statements: Statement[] = [];
    cursor.skipNewline();
    if (/^[rR]?(?:"""|''')/.test(cursor.token.text)) skipDocumentation(cursor);
    for (; !cursor.atEnd(); cursor.endLine(0)) {
      cursor.expectIndent(0);
      statements.push(parseStatement(cursor));
    }
    return statements;
  } catch (error) {
    throw placed(error, cursor?.token ?? { source, offset: 0 });
  }
}

/** Passes over a string that has its line to itself, and says whether there was one. */
export function skipDocumentation(cursor: Cursor): boolean {
  if (cursor.token.kind !== 'string' || !['newline', 'end'].includes(cursor.peek().kind)) return false;
  cursor.advance();
  cursor.skipNewline();
  return true;
}

function parseStatement(cursor: Cursor): Statement {
  const at = cursor.token;
  switch (at.text) {
    case '@':
    case 'schema':
    case 'mixin':
    case 'protocol':
    case 'rule':
      return parseSchema(cursor);
    case 'import':
      return parseImport(cursor);
    case 'type': {
      cursor.advance();
      const name = cursor.expectName();
      cursor.expect('=');
      return { kind: 'alias', name, type: parseType(cursor), at };
    }
    default:
      return parseAction(cursor);
  }
}

/** A statement that declares nothing. */
export function parseAction(cursor: Cursor): Statement {
  if (cursor.is('if')) return parseBranch(cursor, parseStatement);
  if (cursor.accept('assert')) return parseAssertion(cursor);
  if (startsUnification(cursor)) return parseUnification(cursor);
  if (cursor.is('-') || cursor.is('+')) cursor.fail('a statement cannot start with a sign: put it in parentheses');
  const at = cursor.token;
  let value = parseExpression(cursor);
  if (UPDATE_OPERATOR.test(cursor.token.text)) {
    const operator = cursor.advance().text.slice(0, -1) as ArithmeticOperator;
    return { kind: 'update', target: asTarget(cursor, value), operator, value: parseExpression(cursor), at };
  }
  const type = cursor.accept(':') ? parseType(cursor) : undefined;
  if (!cursor.is('=')) return type ? cursor.unexpected("'='") : { kind: 'expression', value, at };
  const targets: Target[] = [];
  while (cursor.accept('=')) {
    targets.push(asTarget(cursor, value));
    value = parseExpression(cursor);
  }
  return { kind: 'assign', targets, type, value, at };
}

export function startsUnification(cursor: Cursor): boolean {
  if (cursor.token.kind !== 'name' || cursor.peek().text !== ':' || cursor.peek(2).kind !== 'name') return false;
  let distance = 3;
  while (cursor.peek(distance).text === '.') distance += 2;
  return ['{', '('].includes(cursor.peek(distance).text);
}

/** unification: name : dotted-name [arguments] config */
function parseUnification(cursor: Cursor): Statement {
  const at = cursor.token;
  const name = cursor.expectName();
  cursor.advance();
  const schema = parseDottedName(cursor);
  const value = parseInstantiation(cursor, schema, cursor.is('(') ? parseArguments(cursor) : undefined);
  return { kind: 'unify', name, value, at };
}

function asTarget(cursor: Cursor, expression: Expression): Target {
  const path: (Member | Index)[] = [];
  let current = expression;
  for (; (current.kind === 'member' || current.kind === 'index') && !current.optional; current = current.object) {
    path.unshift(current);
  }
  if (current.kind === 'name') return { name: current.name, path, expression };
  return cursor.fail('this is an illegal expression for assignment', expression.at);
}

/** assertion: operation [if operation] [, expression] */
export function parseAssertion(cursor: Cursor): Assertion {
  const at = cursor.token;
  const test = parseOperation(cursor);
  const guard = cursor.accept('if') ? parseOperation(cursor) : undefined;
  return { kind: 'assert', test, guard, message: cursor.accept(',') ? parseExpression(cursor) : undefined, at };
}

/** import: import {.} dotted-name [as name] */
function parseImport(cursor: Cursor): Statement {
  const at = cursor.advance();
  let dots = 0;
  while (cursor.is('.') || cursor.is('...')) dots += cursor.advance().text.length;
  const names = cursor.expectDottedNames();
  const alias = cursor.accept('as') ? cursor.expectName() : (names.at(-1) ?? '');
  return { kind: 'import', dots, names, alias, at };
}

/** lambda: lambda [parameters | '{' parameters '}'] [-> type] '{' {statement} '}' */
export function parseLambda(cursor: Cursor): Lambda {
  const at = cursor.advance();
  const isBraced = startsBracedParameters(cursor) && cursor.accept('{');
  const parameters = parseParameters(cursor);
  if (isBraced) cursor.expect('}');
  const result = cursor.accept('->') ? parseType(cursor) : undefined;
  cursor.expect('{');
  const body: Statement[] = [];
  for (cursor.skipNewline(); !cursor.is('}') && !cursor.atEnd(); cursor.skipNewline()) {
    body.push(parseStatement(cursor));
  }
  cursor.expect('}');
  return { kind: 'lambda', parameters, result, body, at };
}

/** Braces hold parameters, and not the body, when an arrow follows them. */
function startsBracedParameters(cursor: Cursor): boolean {
  if (!cursor.is('{') || cursor.token.source.isLegacy) return false;
  let distance = 1;
  for (let depth = 1; depth > 0 && cursor.peek(distance).kind !== 'end'; distance++) {
    const { text } = cursor.peek(distance);
    depth += Number(text === '{') - Number(text === '}');
  }
  return cursor.peek(distance).text === '->';
}

/** parameters: {name [: type] [= expression] [,]} */
export function parseParameters(cursor: Cursor): Parameter[] {
  const parameters: Parameter[] = [];
  for (cursor.skipNewline(); cursor.token.kind === 'name'; cursor.skipNewline()) {
    const at = cursor.token;
    const name = cursor.expectName();
    const type = cursor.accept(':') ? parseType(cursor) : undefined;
    const fallback = cursor.accept('=') ? parseExpression(cursor) : undefined;
    if (!fallback && parameters.at(-1)?.fallback) {
      throw new KclError('IllegalParameterError', 'non-default argument follows default argument', at);
    }
    parameters.push({ name, type, fallback, at });
    cursor.accept(',');
  }
  return parameters;
}
