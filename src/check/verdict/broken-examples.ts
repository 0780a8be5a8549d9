import type { Reading } from '../evidence.ts';
import type { CaseOutcome, Concern } from '../outcome.ts';

const keyOf = ({ side, file, identity }: Reading): string => JSON.stringify([side, file, identity]);

/** An example that was broken anyway holds nothing back, once other cases show what its changed inputs do. */
export function excuseBrokenExamples(outcomes: readonly CaseOutcome[], compared: readonly Reading[]): CaseOutcome[] {
  const shown = new Set(compared.map(keyOf));
  const hasLapsed = ({ unlessCompared }: Concern): boolean =>
    unlessCompared?.every((input) => shown.has(keyOf(input))) ?? false;
  return outcomes.map((outcome) => ({
    ...outcome,
    concerns: outcome.concerns.filter((concern) => !hasLapsed(concern)),
  }));
}
