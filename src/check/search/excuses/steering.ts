import { skipsFaultyLine, stopOf } from '../../../diagnostics/rules/missing-mock.ts';
import type { Trial } from '../trial.ts';

/** Whether other values only take the head around the line on which a trial failed. The fault is then the line's own. */
export function steersAround(other: Trial, failing: Trial): boolean {
  const [run, failed] = [other, failing].map(({ head }) => head.settlements.at(-1));
  const stop = failed && stopOf(failed);
  return run !== undefined && stop !== undefined && skipsFaultyLine(run, stop);
}
