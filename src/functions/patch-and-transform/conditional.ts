import { stringAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { type ConditionFailure, evaluateCondition } from '../cel-condition.ts';
import { Fault } from '../fault.ts';
import type { CompositionFunction, FunctionHost } from '../function.ts';
import type { RunFunctionRequest } from '../protocol.ts';
import type { Condition } from './input.ts';
import { patchAndTransform } from './run.ts';

/** The input's API group tells the fork's two generations apart. */
export const run: CompositionFunction = (request, host) => {
  const isEarly = stringAt(request.input, 'apiVersion').startsWith('pt.fn.crossplane.io/');
  return patchAndTransform(request, host, isEarly ? 'early-fork' : 'fork', conditionHolds);
};

export function conditionHolds(
  condition: Condition,
  at: Path,
  request: RunFunctionRequest,
  host: FunctionHost,
): boolean {
  const isObject = typeof condition !== 'string';
  const expression = isObject ? (condition.expression ?? '') : condition;
  const path = isObject ? [...at, 'condition', 'expression'] : [...at, 'condition'];
  const { holds, failure } =
    isObject && expression === '' ? { holds: false } : evaluateCondition(expression, request, { protocol: 'v1beta1' });
  if (failure)
    throw new Fault(`Condition error: ${describe(failure, expression)}`, path, { position: failure.position });
  host.note({ kind: 'condition', origin: { path }, expression, holds });
  return holds;
}

function describe({ stage, message }: ConditionFailure, expression: string): string {
  switch (stage) {
    case 'parse':
      return `CEL Parse error: ${message}`;
    case 'check':
      return `CEL TypeCheck error: ${message}`;
    case 'type':
      return `CEL Type error: expression '${expression}' must return a boolean, got ${message} instead`;
    default:
      return `CEL program Evaluation: ${message}`;
  }
}
