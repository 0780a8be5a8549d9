import { type ConditionFailure, evaluateCondition } from '../cel-condition.ts';
import { Fatal, failWith } from '../fatal.ts';
import type { FunctionHost } from '../function.ts';
import { decodeInput, inputOf, listOf, struct, text } from '../input.ts';
import type { KeyReference } from '../inspection.ts';
import { type KeyMatcher, keyMatcher } from '../key-pattern.ts';
import type { RunFunctionRequest, RunFunctionResponse } from '../protocol.ts';
import { quoteText } from '../quote.ts';
import { respondTo, stateOf } from '../response.ts';

const inputShape = inputOf('v1beta1.Filters', {
  filters: listOf(struct('v1beta1.Filter', { name: text, expression: text })),
});

export function run(request: RunFunctionRequest, host: FunctionHost): RunFunctionResponse {
  const response = respondTo(request);
  try {
    const exclusions = exclusionsOf(request, host);
    const { composite, resources } = request.desired ?? {};
    if (!resources) return response;
    const kept = Object.entries(resources).filter(([key]) => !exclusions.some((matches) => matches(key)));
    return { ...response, desired: stateOf(composite, Object.fromEntries(kept)) };
  } catch (error) {
    return failWith(response, error, host);
  }
}

/** The names of the filters that are false. Every filter is evaluated, whether or not it names any resource. */
function exclusionsOf(request: RunFunctionRequest, host: FunctionHost): KeyMatcher[] {
  const { value: input, failure } = decodeInput(inputShape, request.input);
  if (failure) {
    throw new Fatal(`cannot get filters from *v1.RunFunctionRequest: ${failure.message}`, { path: failure.path });
  }
  const references: KeyReference[] = [];
  host.note({ kind: 'key-patterns', references: () => references });
  return (input.filters ?? []).flatMap(({ name = '', expression = '' }, index) => {
    const pattern = `^${name}$`;
    const badPattern = `cannot compile regular expression ${quoteText(pattern)} for filter ${index}`;
    const path = ['filters', index, 'name'];
    const matches = keyMatcher(pattern, badPattern, path);
    references.push({ name, origin: { path }, fits: matches, effect: 'The filter never drops anything.' });
    return isIncluded(expression, index, request, host) ? [] : [matches];
  });
}

function isIncluded(expression: string, index: number, request: RunFunctionRequest, host: FunctionHost): boolean {
  const path = ['filters', index, 'expression'];
  const { holds, failure } = evaluateCondition(expression, request, { context: true });
  if (failure) {
    const subject = `cannot evaluate CEL expression ${quoteText(expression)} for filter ${index}`;
    throw new Fatal(`${subject}: ${describeFailure(failure, expression)}`, { path, position: failure.position });
  }
  host.note({ kind: 'condition', origin: { path }, expression, holds });
  return holds;
}

function describeFailure({ stage, message }: ConditionFailure, expression: string): string {
  switch (stage) {
    case 'parse':
      return `cannot parse expression: ${message}`;
    case 'check':
      return `cannot type-check expression: ${message}`;
    case 'type':
      return `expression ${quoteText(expression)} must return a boolean, but will return ${message} instead`;
    default:
      return `cannot evaluate CEL program: ${message}`;
  }
}
