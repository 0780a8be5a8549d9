import { remembered } from '../../support/remembered.ts';
import { digestOf } from '../digests.ts';
import { type CaseOutcome, signaturesOf } from '../outcome.ts';
import { failuresOf } from './failures.ts';
import { hunkIdsIn } from './suspects.ts';

/*
 * Tracing a case takes several runs, so one case speaks for all that are in its situation: they read the same hunks and
 * reach the same changed code. It speaks only of the shapes of change that it has itself.
 */

/** What tracing one case gives. Plain data. */
export interface Trace {
  readonly situation: string;
  readonly byShape: readonly (readonly [shape: string, hunkIds: readonly string[]])[];
}

const MAX_TRACED = 16;

export function situationOf({ report, hunks = [], readsEditedData, evidence }: CaseOutcome): string {
  const reached = evidence.coverage.flatMap(({ side, id, unreached }) => (unreached ? [] : side + id));
  return digestOf(readsEditedData ? report.id : (report.composition ?? ''), JSON.stringify(hunks), ...reached.sort());
}

/** The indexes of few cases that together have every shape of change and of error in every situation. The gravest come first. */
export function casesToTrace(outcomes: readonly CaseOutcome[]): number[] {
  const isHeld = (outcome: CaseOutcome): boolean =>
    outcome.report.changes.some(({ destructive }) => destructive) ||
    signaturesOf(outcome).some(({ isProtected }) => isProtected);
  const changed = [...outcomes.entries()]
    .filter(([, { report, hunks = [], isBroken }]) =>
      isBroken ? hunks.length > 0 : report.status === 'changed' && hunkIdsIn(hunks).length > 1,
    )
    .map(([index, outcome]) => {
      const gravity = isHeld(outcome) ? 2 : outcome.isBroken ? 1 : 0;
      return { index, outcome, rank: gravity * 1e6 + outcome.signatures.length };
    })
    .sort((left, right) => right.rank - left.rank);
  const known = new Map<string, Set<string>>();
  const chosen: number[] = [];
  for (const { index, outcome } of changed) {
    const shapes = remembered(known, situationOf(outcome), () => new Set<string>());
    const before = shapes.size;
    for (const { shape } of [...signaturesOf(outcome), ...failuresOf(outcome)]) shapes.add(shape);
    if (shapes.size > before && chosen.push(index) === MAX_TRACED) break;
  }
  return chosen;
}
