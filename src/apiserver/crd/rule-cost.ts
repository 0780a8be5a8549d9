import { childrenOf, type Expression, type Node, qualifiedNameOf } from '../../languages/cel/syntax.ts';
import { stringType } from '../../languages/cel/types.ts';
import { mapValueSchema, readSchema, type Schema } from '../schema.ts';
import { unescapeName } from '../validation/rule-values.ts';
import { lineageOf, type SchemaNode } from './nodes.ts';
import { isReservedWord, ruleType, visibleFields } from './rule-types.ts';

// The server estimates the worst case of a rule from the sizes that its schema allows. This gives a lower bound of that
// estimate: what is not modelled here counts as free, so a rule that is too costly here is too costly there.

const MAX_REQUEST_BYTES = 3 * 1024 * 1024;
const LEAST_BYTES_BY_FORMAT = new Map(Object.entries({ duration: 3, date: 12, 'date-time': 21 }));
/** Functions that pass once over their first operand. */
const SCANS = new Set(
  'lowerAscii upperAscii substring trim url cidr ip isIP isCIDR quantity isQuantity semver isSemver'.split(' '),
);

const PAIR_LOOPS = new Set(['all', 'exists', 'exists_one', 'existsOne']);

interface Estimate {
  readonly cost: number;
  /** The most characters, items or entries that the value can have. */
  readonly size: number;
  readonly isText?: boolean;
  /** Known for a part of `self`. */
  readonly schema?: Schema | undefined;
}

type Scope = ReadonlyMap<string, Schema | undefined>;

const FREE: Estimate = { cost: 0, size: 0 };
/** The server knows no bound for the length of some strings, so that any pass over one is too costly. */
const UNBOUNDED = Number.MAX_SAFE_INTEGER;
const scan = (size: number): number => Math.ceil(size / 10);

/** For one evaluation of an expression that stands on a node. */
export function leastCost(expression: Expression, node: SchemaNode): number {
  const written = readSchema(node.json);
  const schema = node.parent ? written : { ...written, embeddedResource: true };
  return estimate(expression, new Map(Object.entries({ self: schema, oldSelf: schema }))).cost;
}

/** How many values one object can have for a node. */
export function mostOccurrences(node: SchemaNode): number {
  const bounds = lineageOf(node)
    .slice(1)
    .map(({ json }) => readSchema(json))
    .map(({ type, maxItems, maxProperties, additionalProperties }) =>
      type === 'array' ? maxItems : additionalProperties === undefined ? 1 : maxProperties,
    );
  return bounds.every((bound) => bound !== undefined)
    ? bounds.reduce((product, bound) => product * bound, 1)
    : Math.floor(MAX_REQUEST_BYTES / (leastBytes(readSchema(node.json)) + 1));
}

function estimate(expression: Expression | undefined, scope: Scope): Estimate {
  if (expression === undefined) return FREE;
  const { case: kind, value } = expression.exprKind;
  const costOfParts = (): number => sum(childrenOf(expression).map((child) => estimate(child, scope)));
  switch (kind) {
    case 'constExpr':
      return value.constantKind.case === 'stringValue'
        ? { cost: 0, size: [...value.constantKind.value].length, isText: true }
        : { cost: 0, size: 1 };
    case 'identExpr':
      return part(1, scope.get(value.name));
    case 'selectExpr': {
      const { cost, schema } = estimate(value.operand, scope);
      if (value.testOnly || schema?.type !== 'object') return { cost, size: 0 };
      const field = part(cost + 1, visibleFields(schema).get(unescapeName(value.field)));
      // The estimator does not find a field that is named by a bare reserved word, such as `self.namespace`.
      return field.isText && isReservedWord(value.field) ? { ...field, size: UNBOUNDED } : field;
    }
    case 'listExpr':
      return { cost: 10 + costOfParts(), size: value.elements.length };
    case 'callExpr':
      if (PAIR_LOOPS.has(value.function) && value.args.length === 3) return estimatePairLoop(value, scope);
      return estimateCall(
        value,
        childrenOf(expression).map((operand) => estimate(operand, scope)),
      );
    case 'comprehensionExpr':
      return estimateLoop(value, scope);
    default:
      return { cost: costOfParts(), size: 0 };
  }
}

function estimateLoop(loop: Node<'comprehensionExpr'>, scope: Scope): Estimate {
  const [range, start] = [estimate(loop.iterRange, scope), estimate(loop.accuInit, scope)];
  const inner = new Map(scope).set(loop.iterVar, range.schema?.items);
  const turn = sum([loop.loopCondition, loop.loopStep].map((step) => estimate(step, inner)));
  return {
    cost: range.cost + start.cost + range.size * turn + estimate(loop.result, scope).cost,
    size: loop.accuInit?.exprKind.case === 'listExpr' ? range.size : 0,
  };
}

/** A loop with two variables, which the parser leaves as a call. */
function estimatePairLoop({ target, args: [key, item, body] }: Node<'callExpr'>, scope: Scope): Estimate {
  const range = estimate(target, scope);
  const inner = new Map(scope)
    .set(qualifiedNameOf(key) ?? '', undefined)
    .set(qualifiedNameOf(item) ?? '', elementOf(range));
  return { cost: range.cost + range.size * (estimate(body, inner).cost + 1), size: 0 };
}

function estimateCall({ function: name, target }: Node<'callExpr'>, operands: readonly Estimate[]): Estimate {
  const [first = FREE, second = FREE, third = FREE] = operands;
  const plus = (cost: number, size = 0): Estimate => ({ cost: sum(operands) + cost, size });
  const text = (cost: number, size: number): Estimate => ({ ...plus(cost, size), isText: true });
  const itemSize = first.schema?.items ? sizeOf(first.schema.items) : 0;
  if (qualifiedNameOf(target) === 'sets') return plus(second.size * third.size);
  if (SCANS.has(name)) return target && first.isText ? text(scan(first.size), first.size) : plus(scan(first.size));
  switch (name) {
    case '_&&_':
    case '_||_':
      return plus(0);
    case '_?_:_':
      return { cost: first.cost + Math.max(second.cost, third.cost), size: 0 };
    case '_[_]':
      return part(sum(operands) + 1, elementOf(first));
    case '_==_':
    case '_!=_':
      return plus(scan(Math.min(first.size, second.size)));
    case '_<_':
    case '_<=_':
    case '_>_':
    case '_>=_':
      return plus(Math.min(first.size, second.size, 1));
    case '@in':
      return plus(second.schema?.type === 'object' ? 1 : second.size);
    case 'size':
      return plus(1, 1);
    case '!_':
    case '@not_strictly_false':
      return plus(1);
    case 'startsWith':
    case 'endsWith':
      return plus(scan(second.size));
    case 'contains':
      return plus(scan(first.size) * scan(second.size));
    case 'matches':
    case 'find':
    case 'findAll':
      return plus(target ? scan(first.size + 1) * Math.ceil(second.size / 4) : 0);
    case '_+_':
      return first.isText && second.isText
        ? text(scan(first.size + second.size), first.size + second.size)
        : plus(0, first.schema?.items || second.schema?.items ? first.size + second.size : 0);
    case 'string':
      return first.size === 1 || (first.schema?.type && first.schema.format !== 'byte')
        ? text(1, UNBOUNDED)
        : text(0, 0);
    case 'format':
      return text(scan(first.size), UNBOUNDED);
    case 'orValue':
      return second.isText ? text(0, UNBOUNDED) : plus(0);
    case 'replace':
      return text(scan(2 * first.size), 0);
    case 'join':
      return text(scan(first.size * itemSize), first.size * itemSize);
    case 'isSorted':
    case 'sum':
    case 'min':
    case 'max':
      return plus(first.size * (1 + (first.schema?.items?.type === 'string' ? scan(itemSize) : 0)));
    case 'validate':
      return plus(scan(second.size) * 32);
    case 'split':
      return plus(scan(2 * first.size), operands.length === 2 ? first.size : 0);
    default:
      return plus(0);
  }
}

function sum(estimates: readonly Estimate[]): number {
  return estimates.reduce((total, { cost }) => total + cost, 0);
}

function part(cost: number, schema: Schema | undefined): Estimate {
  const isText = schema?.type === 'string' && ruleType(schema, '') === stringType;
  return { cost, size: schema ? sizeOf(schema) : 0, isText, schema };
}

function elementOf({ schema }: Estimate): Schema | undefined {
  return schema && (schema.items ?? mapValueSchema(schema));
}

/** Without a bound, a value may fill the largest request. */
function sizeOf(schema: Schema): number {
  const room = MAX_REQUEST_BYTES - 2;
  const values = mapValueSchema(schema);
  if (schema.items) return schema.maxItems ?? Math.floor(room / (leastBytes(schema.items) + 1));
  if (values) return schema.maxProperties ?? Math.floor(room / (leastBytes(values) + 6));
  if (schema.type !== 'string' || LEAST_BYTES_BY_FORMAT.has(schema.format ?? '')) return 0;
  if (schema.maxLength !== undefined) return schema.maxLength * (schema.format === 'byte' ? 1 : 4);
  const lengths = schema.enum.map((choice) => (typeof choice === 'string' ? choice.length : 0));
  return lengths.length > 0 ? lengths.reduce((longest, length) => Math.max(longest, length)) : room;
}

/** The length of the shortest JSON for a value. */
function leastBytes(schema: Schema): number {
  if (schema.intOrString || schema.type === 'integer' || schema.type === 'number') return 1;
  if (schema.type === 'boolean') return 4;
  if (schema.type === 'string') return LEAST_BYTES_BY_FORMAT.get(schema.format ?? '') ?? 2;
  const fields = visibleFields(schema);
  return [...new Set(schema.required)].reduce((bytes, name) => {
    const field = fields.get(name);
    const counts = field !== undefined && field.default === undefined && ruleType(field, name) !== undefined;
    return counts ? bytes + Buffer.byteLength(name) + leastBytes(field) + 4 : bytes;
  }, 2);
}
