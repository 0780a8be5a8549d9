import { RUN, type StepTrace } from '../engine/trace.ts';
import type { Summary } from '../functions/summary.ts';
import { asideOf } from './inspect.ts';

/**
 * The steps that a rule has to inspect: all but those whose summary fails `mayMatter`. That test must pass whenever the
 * rule would find something, so that skipping a step never changes a diagnostic.
 */
export function stepsWhere(trace: readonly StepTrace[], mayMatter: (summary: Summary) => boolean): StepTrace[] {
  return trace.filter((record) => {
    const summary = asideOf(record[RUN], 'summary')?.summary;
    return summary === undefined || mayMatter(summary);
  });
}
