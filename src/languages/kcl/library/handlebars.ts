import { type Json, own } from '../../../manifests/json.ts';
import { messageOf, UnsupportedError } from '../../../support/errors.ts';
import { lazyLibrary } from '../../lazy.ts';
import { fail } from '../errors.ts';
import { compare, equals } from '../runtime/comparison.ts';
import { Dict, fromJson } from '../runtime/dict.ts';
import { spend } from '../runtime/limits.ts';
import { NO_OMISSIONS, toJson, writtenItems, writtenKeys } from '../runtime/output.ts';
import { joinText } from '../runtime/text.ts';
import { isInt, isTruthy, type Value } from '../runtime/values.ts';
import { scalarText } from './serde.ts';

// Handlebars as Rust's library of that name renders it. The JavaScript project's parser reads the syntax.

const parser = lazyLibrary<{ parse: (text: string) => Program }>('@handlebars/parser');

// The parts of its tree that are read here. Its own declarations do not resolve as an ES module.
interface Program {
  readonly body: readonly Statement[];
  readonly blockParams?: readonly string[];
}

interface Invocation {
  readonly path: Path;
  readonly params: readonly Expression[];
  readonly hash?: unknown;
}

interface Path {
  readonly type: 'PathExpression';
  readonly original: string;
  readonly parts: readonly string[];
  /** Whether it starts with `@`, and with how many `../`. */
  readonly data: boolean;
  readonly depth: number;
}

type Expression = Path | ({ type: 'SubExpression' } & Invocation) | { type: `${string}Literal`; value: Json };
type Block = { type: 'BlockStatement'; program: Program; inverse?: Program } & Invocation;
type Statement =
  | Block
  | ({ type: 'MustacheStatement'; escaped: boolean } & Invocation)
  | { type: 'ContentStatement' | 'CommentStatement' | 'PartialStatement'; value: string };

interface Context {
  readonly value: Value;
  readonly parent?: Context;
  /** `@index` and its kin, and the names that `as |item|` gives. */
  readonly names: ReadonlyMap<string, Value>;
}

/** The library sees a dict with its keys sorted. */
const AS_SEEN = { ...NO_OMISSIONS, sortKeys: true };

const HELPERS: Readonly<Record<string, (args: Value[]) => Value>> = {
  eq: ([left, right]) => equals(left ?? null, right ?? null),
  ne: ([left, right]) => !equals(left ?? null, right ?? null),
  gt: ([left, right]) => compare(left, right) > 0,
  gte: ([left, right]) => compare(left, right) >= 0,
  lt: ([left, right]) => compare(left, right) < 0,
  lte: ([left, right]) => compare(left, right) <= 0,
  and: (args) => args.every(isTruthy),
  or: (args) => args.some(isTruthy),
  not: ([value]) => !isTruthy(value),
  len: ([value]) => (typeof value === 'string' ? Buffer.byteLength(value) : entriesOf(value).length),
  lookup: ([object, key]) => (isInt(key) || typeof key === 'string' ? childOf(object, String(key)) : undefined),
  raw: ([value]) => (typeof value === 'string' ? value : JSON.stringify(toJson(value, AS_SEEN))),
};

const ENTITIES: Readonly<Record<string, string>> = { '<': 'lt', '>': 'gt', '"': 'quot', '&': 'amp' };

export function escapeHtml(text: string): string {
  return text.replace(
    /[<>"&'`=]/g,
    (mark) => `&${ENTITIES[mark] ?? `#x${mark.charCodeAt(0).toString(16).toUpperCase()}`};`,
  );
}

export function renderHandlebars(text: string, data: Value): string {
  const { parse } = parser();
  let program: Program;
  try {
    program = parse(text);
  } catch (error) {
    return fail(`register template failed: ${messageOf(error)}`);
  }
  return render(program, { value: data, names: new Map([['@root', data]]) });
}

function render(program: Program | undefined, context: Context): string {
  spend(1);
  return joinText(program?.body.map((statement) => renderStatement(statement, context)) ?? [], '');
}

function renderStatement(statement: Statement, context: Context): string {
  switch (statement.type) {
    case 'CommentStatement':
      return '';
    case 'ContentStatement':
      return statement.value;
    case 'BlockStatement':
      return renderBlock(statement, context);
    case 'MustacheStatement': {
      const { path, params, escaped } = statement;
      const text = show(params.length > 0 ? callHelper(statement, context) : evaluate(path, context));
      return escaped && !(params.length > 0 && path.original === 'raw') ? escapeHtml(text) : text;
    }
    default:
      return refuse('partials and decorators');
  }
}

function renderBlock({ path, params, hash, program, inverse }: Block, context: Context): string {
  if (hash) refuse('named arguments');
  const [value] = params.map((argument) => evaluate(argument, context));
  const enter = (inner: Value, key?: Value, data: Record<string, Value> = {}): string => {
    const aliases = (program.blockParams ?? []).map((name, position) => [name, position === 0 ? inner : key] as const);
    const names = new Map([...context.names, ...Object.entries(data), ...aliases]);
    return render(program, { value: inner, parent: context, names });
  };
  switch (path.original) {
    case 'if':
      return render(isTruthy(value) ? program : inverse, context);
    case 'unless':
      return render(isTruthy(value) ? inverse : program, context);
    case 'with':
      return isTruthy(value) ? enter(value) : render(inverse, context);
    case 'each': {
      const pieces = entriesOf(value).map(([key, item], index, { length }) =>
        enter(item, key, { '@key': key, '@index': index, '@first': index === 0, '@last': index === length - 1 }),
      );
      return pieces.length > 0 ? joinText(pieces, '') : render(inverse, context);
    }
    default:
      return refuse(`the block helper '${path.original}'`);
  }
}

function evaluate(expression: Expression, context: Context): Value {
  if (expression.type === 'SubExpression') return callHelper(expression, context);
  if (expression.type !== 'PathExpression') return fromJson(expression.value);
  const { data, depth, parts } = expression;
  const [first = '', ...rest] = parts;
  let scope: Context | undefined = context;
  for (let level = 0; level < depth; level++) scope = scope?.parent;
  const name = data ? `@${first}` : first;
  if (scope?.names.has(name)) return rest.reduce(childOf, scope.names.get(name));
  return parts.reduce(childOf, scope?.value);
}

function callHelper({ path, params }: Invocation, context: Context): Value {
  const helper = own(HELPERS, path.original) ?? refuse(`the helper '${path.original}'`);
  return helper(params.map((argument) => evaluate(argument, context)));
}

function childOf(value: Value, key: string): Value {
  if (value instanceof Dict) return value.get(key);
  return Array.isArray(value) ? value[Number(key)] : undefined;
}

function entriesOf(value: Value): (readonly [Value, Value])[] {
  if (Array.isArray(value)) return [...writtenItems(value, NO_OMISSIONS).entries()];
  if (!(value instanceof Dict)) return [];
  return writtenKeys(value, AS_SEEN).map((key) => [key, value.get(key)]);
}

function show(value: Value): string {
  if (value == null || typeof value === 'string') return value ?? '';
  if (Array.isArray(value)) return `[${joinText(value.map(show), ', ')}]`;
  return value instanceof Dict ? '[object]' : scalarText(value);
}

function refuse(feature: string): never {
  throw new UnsupportedError(`template.execute does not support ${feature}`);
}
