import { gateOfWarning } from '../../../config/policy.ts';
import type { CaseOutcome } from '../../outcome.ts';
import type { CaseContext, Side } from '../run/side.ts';

/** A case that has been run. A removed one has no head. */
export interface CaseRun {
  readonly context: CaseContext;
  readonly head?: Side | undefined;
  readonly base?: Side | undefined;
  readonly outcome: CaseOutcome;
}

export function sidesRunIn({ base, head }: CaseRun): Side[] {
  return [base, head].flatMap((side) => (side && side.settlements.length > 0 ? [side] : []));
}

/** Whether a run on made-up data can be reported. Such data must never fail a check, nor get into a test's expected output. */
export function isConclusive({ outcome: { report, updates, concerns }, context: { plan } }: CaseRun): boolean {
  const failsOnWarning = concerns.some(
    ({ reason, code }) => reason === 'warning' && gateOfWarning(plan.rules.policy, code) === 'fail',
  );
  return report.status !== 'failed' && report.status !== 'unchecked' && updates.length === 0 && !failsOnWarning;
}
