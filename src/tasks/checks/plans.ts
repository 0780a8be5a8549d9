import type { CaseOutcome } from '../../check/outcome.ts';
import { type CheckInput, type Plan, planCheck } from '../../check/plan.ts';
import { failureOf } from '../../diagnostics/failure.ts';
import type { Failure } from '../../engine/pipeline/trace.ts';
import { type Differences, differencesOf, withDifferences } from '../../support/bundle.ts';
import { InputError } from '../../support/errors.ts';

/** A process keeps the plans of the last checks that it worked on, so the files cross over only once. */
export interface CheckRef {
  readonly id: string;
  readonly input?: SentInput;
}

/** Crossing to another process would copy each file that the sides share twice. */
type SentInput = Omit<CheckInput, 'base'> & { readonly base: Differences | undefined };

export function asSent(input: CheckInput): SentInput {
  return { ...input, base: input.base && differencesOf(input.base, input.head) };
}

function asReceived(input: SentInput): CheckInput {
  return { ...input, base: input.base && withDifferences(input.head, input.base) };
}

/** It has neither field if the process lacks the plan. Ask again, with the input. */
export interface Answer<Value> {
  readonly value?: Value;
  readonly failure?: Failure;
}

/** Throws the answer's failure as an `InputError`. */
export function valueOf<Value>({ value, failure }: Answer<Value>): Value {
  if (failure) throw new InputError(failure.code, failure.message, failure.location);
  return value as Value;
}

const PLANS_KEPT = 2;
const plans = new Map<string, Plan>();

export async function withPlan<Value>(
  { id, input }: CheckRef,
  work: (plan: Plan) => Value | Promise<Value>,
): Promise<Answer<Value>> {
  try {
    const plan = plans.get(id) ?? (input && (await planCheck(asReceived(input))));
    if (plan === undefined) return {};
    // Moved to the end, so that small checks between its slices do not push out the plan of a large one.
    plans.delete(id);
    plans.set(id, plan);
    for (const old of [...plans.keys()].slice(0, -PLANS_KEPT)) plans.delete(old);
    return { value: await work(plan) };
  } catch (error) {
    if (error instanceof InputError) return { failure: failureOf(error) };
    throw error;
  }
}

/** Each slice is a list of outcomes as JSON. */
export const outcomesIn = (slices: readonly string[]): CaseOutcome[] =>
  slices.flatMap((slice) => JSON.parse(slice) as CaseOutcome[]);
