import type { Path } from '../../support/location.ts';
import { type ConditionFailure, evaluateCondition } from '../cel-condition.ts';
import { Fatal } from '../fatal.ts';
import type { FunctionHost } from '../function.ts';
import type { RunFunctionRequest } from '../protocol.ts';
import { quoteText } from '../quote.ts';

export interface RuleCondition {
  readonly expression: string;
  readonly path: Path;
  /** The rule's sequence as messages show it. */
  readonly sequence: string;
}

export function conditionHolds(
  { expression, path, sequence }: RuleCondition,
  request: RunFunctionRequest,
  host: FunctionHost,
): boolean {
  const { holds, failure } = evaluateCondition(expression, request, { context: true, dynamic: true });
  if (failure) {
    const subject = `cannot evaluate condition ${quoteText(expression)} for sequence ${sequence}`;
    throw new Fatal(`${subject}: ${describeFailure(failure)}`, { path, position: failure.position });
  }
  host.note({ kind: 'condition', origin: { path }, expression, holds });
  return holds;
}

function describeFailure({ stage, message }: ConditionFailure): string {
  switch (stage) {
    case 'parse':
      return `cannot parse CEL condition: ${message}`;
    case 'check':
      return `cannot type-check CEL condition: ${message}`;
    case 'type':
      return `CEL condition must return bool, got ${message}`;
    case 'evaluation':
      return `cannot evaluate CEL condition: ${message}`;
    case 'result':
      return 'CEL condition result is not bool';
  }
}
