import { KclError } from '../errors.ts';
import {
  type Branch,
  type ComputedEntry,
  type Config,
  dottedNames,
  type Entry,
  type EntryOperator,
  type Expression,
  type Item,
  type Loop,
  type NamedEntry,
} from './ast.ts';
import type { Cursor } from './cursor.ts';
import { parseExpression, parseOperation, parsePrimary } from './expressions.ts';

/** branch: if expression : body {elif expression : body} [else : body] */
export function parseBranch<Child>(cursor: Cursor, parseChild: (cursor: Cursor) => Child): Branch<Child> {
  const parseBody = (): Child[] => {
    cursor.expect(':');
    if (!cursor.is('\n')) return [cursor.nested(() => parseChild(cursor))];
    const children: Child[] = [];
    cursor.block(() => {
      children.push(parseChild(cursor));
      cursor.accept(',');
    });
    return children;
  };
  const { indent } = cursor.token;
  const continuesWith = (word: string): boolean => cursor.is(word) && cursor.token.indent >= indent;
  const parseArm = (): Branch<Child> => {
    const at = cursor.advance();
    const test = parseExpression(cursor);
    const whenTrue = parseBody();
    cursor.skipNewline();
    // Every kind of child includes branches of that kind.
    if (continuesWith('elif')) return { kind: 'if', test, whenTrue, whenFalse: [parseArm() as Child], at };
    if (!continuesWith('else')) return { kind: 'if', test, whenTrue, whenFalse: [], at };
    cursor.advance();
    if (cursor.is('if')) cursor.fail("'else if' here is invalid in KCL, consider using the 'elif' keyword");
    return { kind: 'if', test, whenTrue, whenFalse: parseBody(), at };
  };
  return parseArm();
}

/** list: '[' {item [,]} ']' | '[' expression loops ']' */
export function parseList(cursor: Cursor): Expression {
  const at = cursor.advance();
  const items: Item[] = [];
  const spansLines = cursor.skipNewline() || !at.source.isLegacy;
  while (!cursor.is(']') && !cursor.is('for') && !cursor.atEnd()) {
    items.push(parseItem(cursor));
    cursor.accept(',');
    if (cursor.skipNewline() && !spansLines && !cursor.is(']') && !cursor.is('for')) {
      cursor.fail("in this release of KCL, a list's items can span lines only if the first starts a line");
    }
  }
  const loops = parseLoops(cursor);
  cursor.expect(']');
  if (loops.length === 0) return { kind: 'list', items, at };
  const [item] = items;
  if (!item || items.length > 1 || item.kind === 'spread') {
    return cursor.fail("a list comprehension takes exactly one expression before 'for'", at);
  }
  // A conditional item yields a list of what it holds, or None.
  return { kind: 'listComprehension', item: item.kind === 'if' ? asConditional(item) : item, loops, at };
}

function asConditional({ test, whenTrue, whenFalse, at }: Branch<Item>): Expression {
  const otherwise: Expression =
    whenFalse.length > 0 ? { kind: 'list', items: whenFalse, at } : { kind: 'constant', value: null, at };
  return { kind: 'conditional', test, whenTrue: { kind: 'list', items: whenTrue, at }, whenFalse: otherwise, at };
}

/** item: expression | * expression | branch */
function parseItem(cursor: Cursor): Item {
  const at = cursor.token;
  if (cursor.is('if')) return parseBranch(cursor, parseItem);
  return cursor.accept('*') ? { kind: 'spread', value: parseExpression(cursor), at } : parseExpression(cursor);
}

/** dict: '{' {entry [,]} '}' | '{' entry loops '}'. Entries may span lines only if the first starts a line. */
export function parseDict(cursor: Cursor): Expression {
  const at = cursor.expect('{');
  const spansLines = cursor.skipNewline();
  const entries: Entry[] = [];
  while (!cursor.is('}') && !cursor.is('for') && !cursor.is('\n') && !cursor.atEnd()) {
    entries.push(parseEntry(cursor));
    cursor.accept(',');
    if (spansLines) cursor.skipNewline();
  }
  const loops = parseLoops(cursor);
  cursor.skipNewline();
  cursor.expect('}');
  if (loops.length === 0) return { kind: 'config', entries: entries.map(withKeyResolved), at };
  const [entry] = entries;
  if (entry?.kind !== 'computed' || entries.length > 1) {
    return cursor.fail("a dict comprehension takes exactly one key and value before 'for'", at);
  }
  return { kind: 'dictComprehension', key: entry.key, operator: entry.operator, value: entry.value, loops, at };
}

export function parseConfig(cursor: Cursor): Config {
  const config = parseDict(cursor);
  if (config.kind === 'config') return config;
  throw new KclError('CompileError', 'a schema takes entries, such as {a = 1}, and not a comprehension', config.at);
}

/** entry: expression (: | = | +=) expression | ** expression | branch. Every key is left as an expression. */
function parseEntry(cursor: Cursor): Entry {
  const at = cursor.token;
  if (cursor.is('if')) return parseBranch(cursor, parseConditionalEntry);
  if (cursor.accept('**')) return { kind: 'spread', value: parseExpression(cursor), at };
  const key = parseExpression(cursor);
  if (!cursor.is(':') && !cursor.is('=') && !cursor.is('+=')) cursor.unexpected("':', '=' or '+='");
  const operator = cursor.advance().text as EntryOperator;
  return { kind: 'computed', key, operator, value: parseExpression(cursor), at };
}

/** Under an `if`, `**` takes only a primary, so `**a or {}` needs parentheses there. */
function parseConditionalEntry(cursor: Cursor): Entry {
  const at = cursor.token;
  return cursor.accept('**')
    ? { kind: 'spread', value: parsePrimary(cursor), at }
    : withKeyResolved(parseEntry(cursor));
}

/** Outside a comprehension a key such as `name`, `"name"`, `name[0]` or `a.b.c` is taken as written. */
function withKeyResolved(entry: Entry): Entry {
  if (entry.kind !== 'computed' || entry.at.source.text[entry.at.offset] === '(') return entry;
  const { key, operator, value, at } = entry;
  if (key.kind === 'constant' && typeof key.value === 'string') {
    return { kind: 'named', name: key.value, bare: false, index: undefined, operator, value, at };
  }
  const index = key.kind === 'index' ? writtenInteger(key.index) : undefined;
  const [name, ...inner] = dottedNames(key.kind === 'index' && index !== undefined ? key.object : key) ?? [];
  if (name === undefined) return entry;
  return index === undefined
    ? nestedEntry(name, inner, entry)
    : { kind: 'named', name, bare: false, index, operator, value, at };
}

/** `a.b = value` means `a: {b = value}`. */
function nestedEntry(name: string, [next, ...rest]: readonly string[], entry: ComputedEntry): NamedEntry {
  const { at } = entry;
  const named = { kind: 'named', name, bare: true, index: undefined, at } as const;
  if (next === undefined) return { ...named, operator: entry.operator, value: entry.value };
  return { ...named, operator: ':', value: { kind: 'config', entries: [nestedEntry(next, rest, entry)], at } };
}

function writtenInteger(expression: Expression): number | undefined {
  const digits = expression.kind === 'unary' ? expression.operand : expression;
  if (digits.kind !== 'constant' || typeof digits.value !== 'number') return undefined;
  return digits === expression ? digits.value : 0 - digits.value;
}

/** loops: {for variables in operation [if expression]}. A line may end after a collection, but not after a condition. */
function parseLoops(cursor: Cursor): Loop[] {
  const loops: Loop[] = [];
  while (cursor.accept('for')) {
    const variables = parseLoopVariables(cursor);
    const over = parseOperation(cursor);
    const { indent } = cursor.token;
    if (cursor.skipNewline() && startsClause(cursor) && cursor.token.indent > indent) {
      cursor.fail(`in a comprehension, '${cursor.token.text}' cannot be indented further than the line before it`);
    }
    const condition = cursor.accept('if') ? parseExpression(cursor) : undefined;
    loops.push({ variables, over, condition });
    if (condition && cursor.skipNewline() && startsClause(cursor)) {
      cursor.fail(`a comprehension cannot go on with '${cursor.token.text}' on the line after a condition`);
    }
  }
  return loops;
}

function startsClause(cursor: Cursor): boolean {
  return cursor.is('for') || cursor.is('if');
}

/** variables: name [, name] in */
export function parseLoopVariables(cursor: Cursor): string[] {
  const at = cursor.token;
  const variables = [cursor.expectName()];
  while (cursor.accept(',')) variables.push(cursor.expectName());
  if (cursor.is('.')) throw new KclError('CompileError', 'loop variables can only be ordinary identifiers', at);
  if (variables.length > 2) {
    const reason = `the number of loop variables is ${variables.length}, which can only be 1 or 2`;
    throw new KclError('CompileError', reason, at);
  }
  cursor.expect('in');
  return variables;
}
