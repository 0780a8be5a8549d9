import type { Masker } from '../../secrets/masker.ts';
import { textOfLine } from '../changed-lines.ts';
import { digestOf } from '../digests.ts';
import type { CodeEvidence, Reading } from '../evidence.ts';
import type { Plan } from '../plan.ts';
import type { Place } from './places.ts';
import { idOf } from './points.ts';

/** A changed line of code, or a branch on one, and whether a run reached it. It quotes code, so it stays in this process. */
export interface Covered extends Omit<Place, 'lastLine'> {
  /** The base has the code that the change removes. */
  readonly side: Reading['side'];
  readonly branch?: string | undefined;
  readonly reached: boolean;
}

export function asEvidence(plan: Plan, coverage: readonly Covered[], masker: () => Masker): CodeEvidence[] {
  return coverage.map((covered) => {
    const { side, file, line, branch, reached } = covered;
    const known = { side, file, line, id: digestOf(idOf(covered)).slice(0, 16) };
    if (reached) return known;
    const text = textOfLine(plan[side] ?? plan.head, covered);
    const digest = digestOf(side, plan.masker.text(text + (branch ?? '')));
    return { ...known, unreached: { digest, ...(branch !== undefined && { branch: masker().text(branch) }) } };
  });
}
