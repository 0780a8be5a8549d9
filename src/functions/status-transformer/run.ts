import type { Path } from '../../support/location.ts';
import { asFault, Fault, report } from '../fault.ts';
import type { CompositionFunction, FunctionHost } from '../function.ts';
import type { Condition, Result, RunFunctionRequest } from '../protocol.ts';
import { decodeAsPinned } from '../releases/pinned-input.ts';
import { statusTransformer } from '../releases/small-functions.ts';
import { respondTo, withResults } from '../response.ts';
import { type Hook, inputShape } from './input.ts';
import { type Captures, matches } from './match.ts';
import { conditionFrom, resultFrom } from './outputs.ts';
import { extraCandidates, referencesOf, selectResources } from './resources.ts';

/** The function is never fatal. It tells how it fared in a condition of its own, once for each failure. */
const ownCondition = { type: 'StatusTransformationSuccess', target: 'TARGET_COMPOSITE' } as const;

export const run: CompositionFunction = (request, host) => {
  const hooks = new HookRunner(request, host);
  try {
    const { value, failure } = decodeAsPinned(inputShape, request.input, statusTransformer, host);
    if (failure)
      throw new Fault(`cannot get Function input from *v1.RunFunctionRequest: ${failure.message}`, failure.path);
    host.note({ kind: 'key-patterns', references: () => referencesOf(value.statusConditionHooks ?? []) });
    for (const [index, hook] of value.statusConditionHooks?.entries() ?? []) hooks.run(hook, index);
  } catch (error) {
    hooks.fail('InputFailure', error);
  }
  const { conditions, results, failed } = hooks;
  if (!failed) conditions.push({ ...ownCondition, status: 'STATUS_CONDITION_TRUE', reason: 'Available' });
  return withResults({ ...respondTo(request), conditions }, ...results);
};

class HookRunner {
  readonly conditions: Condition[] = [];
  readonly results: Result[] = [];
  failed = false;
  private readonly request: RunFunctionRequest;
  private readonly host: FunctionHost;
  private readonly typesSet = new Set<string>();

  constructor(request: RunFunctionRequest, host: FunctionHost) {
    this.request = request;
    this.host = host;
  }

  /** Throws only what stops all hooks. */
  run(hook: Hook, hookIndex: number): void {
    const captures: Captures = new Map();
    if (!this.fires(hook, hookIndex, captures)) return;
    for (const [index, setter] of hook.setConditions?.entries() ?? []) {
      const type = setter.condition?.type ?? '';
      if (this.typesSet.has(type) && !setter.force) continue;
      const at = ['statusConditionHooks', hookIndex, 'setConditions', index];
      const context = `cannot set condition, statusConditionHookIndex: ${hookIndex}, setConditionIndex: ${index}`;
      this.surviving('SetConditionFailure', at, context, () => {
        this.conditions.push(conditionFrom(setter, at, captures));
        this.typesSet.add(type);
      });
    }
    for (const [index, creator] of hook.createEvents?.entries() ?? []) {
      const at = ['statusConditionHooks', hookIndex, 'createEvents', index];
      const context = `cannot create event, statusConditionHookIndex: ${hookIndex}, createEventIndex: ${index}`;
      this.surviving('SetConditionFailure', at, context, () => this.results.push(resultFrom(creator, at, captures)));
    }
  }

  fail(reason: string, error: unknown): void {
    const message = report(this.host, error);
    this.conditions.push({ ...ownCondition, status: 'STATUS_CONDITION_FALSE', reason, message });
    this.failed = true;
  }

  private fires({ matchers = [] }: Hook, hookIndex: number, captures: Captures): boolean {
    const { request } = this;
    return (
      matchers.length > 0 &&
      matchers.every((matcher, index) => {
        const at = ['statusConditionHooks', hookIndex, 'matchers', index];
        const extras = matcher.includeExtraResources ? extraCandidates(request, [...at, 'includeExtraResources']) : [];
        const context = `cannot match resources, statusConditionHookIndex: ${hookIndex}, matchConditionIndex: ${index}`;
        return this.surviving('MatchFailure', at, context, () =>
          matches(matcher, at, selectResources(matcher, at, request, extras), captures),
        );
      })
    );
  }

  private surviving<T>(reason: string, at: Path, context: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.fail(reason, asFault(error, at, context));
      return undefined;
    }
  }
}
