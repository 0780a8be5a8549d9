import type { Json } from '../../../manifests/json.ts';
import type { Comparison, Test } from '../../coverage.ts';
import { Dict } from '../runtime/dict.ts';
import { numberOf, type Value } from '../runtime/values.ts';
import { type ComparisonOperator, dottedNames, type Expression } from '../syntax/ast.ts';

/** An expression that tests one value against another. */
export interface Tested {
  readonly test: Test;
  readonly operands: readonly [subject: Expression, other: Expression];
  /** The result which means that they matched. */
  readonly onMatch: boolean;
}

const OPERATORS: Readonly<Partial<Record<ComparisonOperator, Test>>> = {
  '==': 'equals',
  '!=': 'equals',
  is: 'equals',
  'is not': 'equals',
  in: 'includes',
  'not in': 'includes',
};
const METHODS: ReadonlyMap<string, Test> = new Map([
  ['startswith', 'prefix'],
  ['endswith', 'suffix'],
]);

export function testIn(node: Expression): Tested | undefined {
  if (node.kind === 'comparison' && node.rest[0]) {
    const { operator, operand } = node.rest[0];
    const onMatch = !/!|not/.test(operator);
    return { test: OPERATORS[operator] ?? 'order', operands: [node.first, operand], onMatch };
  }
  if (node.kind !== 'call' || node.callee.kind !== 'member') return undefined;
  const [first, second] = node.arguments.positional;
  const test = METHODS.get(node.callee.name);
  if (test && first) return { test, operands: [node.callee.object, first], onMatch: true };
  const isPattern = /^regex\.(match|search)$/.test(dottedNames(node.callee)?.join('.') ?? '');
  return isPattern && first && second ? { test: 'pattern', operands: [first, second], onMatch: true } : undefined;
}

export type Sample = Omit<Comparison<never>, 'at'>;

/** Either side of an equation may be the one that came from the data. */
export function samplesOf(test: Test, subject: Value, other: Value): Sample[] {
  const [left, right] = [plain(subject), other instanceof Dict ? other.keys : plain(other)];
  const sample = (kind: Test, value: Json, wanted: Json): Sample => ({ test: kind, value, wanted: [wanted] });
  if (test === 'equals' || test === 'order') return [sample(test, left, right), sample(test, right, left)];
  if (test !== 'includes') return [sample(test, left, right)];
  if (!Array.isArray(right)) return [sample('contains', right, left)];
  return [{ test: 'equals', value: left, wanted: right }, sample('includes', right, left)];
}

/** Dicts and values of other types are compared by nothing that an XR could spell. */
function plain(value: Value): Json {
  if (Array.isArray(value)) return value.map(plain);
  return typeof value === 'string' || typeof value === 'boolean' ? value : (numberOf(value) ?? null);
}
