import { skipsFaultyLine, stopOf } from '../../../diagnostics/rules/missing-mock.ts';
import type { Trial } from '../trial.ts';

const composedBy = ({ base }: Trial): number => base?.settlements[0]?.live.resources.size ?? 0;

/**
 * Whether other values only take the head around the line on which a trial failed. The fault is then the line's own.
 * A helper's line runs for other callers too, so values with which the base composes less count as going around it.
 */
export function steersAround(other: Trial, failing: Trial): boolean {
  if (composedBy(other) < composedBy(failing)) return true;
  const [run, failed] = [other, failing].map(({ head }) => head.settlements.at(-1));
  const stop = failed && stopOf(failed);
  return run !== undefined && stop !== undefined && skipsFaultyLine(run, stop);
}
