import { RUN, type StepTrace } from '../engine/trace.ts';
import type { Summary } from '../functions/summary.ts';
import { Attachment } from '../support/attachment.ts';
import type { Path } from '../support/location.ts';
import { remembered } from '../support/remembered.ts';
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

const absentPaths = new Attachment<Summary, readonly Path[]>();

/** The steps that ran code, and may have looked in vain for a path that `isWanted`. */
export function stepsMissing(trace: readonly StepTrace[], isWanted: (path: Path) => boolean): StepTrace[] {
  const coded = trace.filter((record) => asideOf(record[RUN], 'summary'));
  return stepsWhere(coded, (summary) => absentIn(summary).some(isWanted));
}

export function absentIn(summary: Summary): readonly Path[] {
  return remembered(absentPaths, summary, () => summary.absent());
}
