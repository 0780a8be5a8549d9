import type { Failure, StepRun } from '../engine/pipeline/trace.ts';
import type { ReconcileInput, Reconciliation } from '../engine/reconcile/reconcile.ts';
import type { LiveComposite } from '../engine/settle/live.ts';
import type { Settlement } from '../engine/settle/settle.ts';
import type { Diagnostic } from './diagnostic.ts';

/** What a rule can know of one reconcile. */
export interface RenderEvidence {
  readonly input: ReconcileInput;
  readonly reconciliation: Reconciliation;
}

export type RenderRule = (evidence: RenderEvidence) => Iterable<Diagnostic>;

/** A rule on an XR that has settled, however it started. */
export type SettlementRule = (settlement: Settlement) => Iterable<Diagnostic>;

/** What a rule can know of a change: an XR settled under the base, and then from there under the head. */
export interface ChangeEvidence {
  readonly base: Settlement;
  readonly head: Settlement;
}

export type ChangeRule = (evidence: ChangeEvidence) => Iterable<Diagnostic>;

/** A rule on one XR that has settled without failing: the outermost, or one nested in it. */
export type CompositeRule = (live: LiveComposite) => Iterable<Diagnostic>;

/** Explains one kind of fatal result better than the function's own message does. Gives nothing for other kinds. */
export type FailureRule = (failure: Failure, run: StepRun) => Diagnostic | undefined;

/** Runs rules and drops repeated messages, such as those from a line in a loop. */
export function applyRules<Evidence>(
  rules: readonly ((evidence: Evidence) => Iterable<Diagnostic>)[],
  evidence: Evidence,
): Diagnostic[] {
  const found = new Map<string, Diagnostic>();
  for (const rule of rules) {
    for (const diagnostic of rule(evidence))
      if (!found.has(diagnostic.message)) found.set(diagnostic.message, diagnostic);
  }
  return [...found.values()];
}
