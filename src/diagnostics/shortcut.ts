import { RUN, type StepTrace } from '../engine/pipeline/trace.ts';
import type { PatchSummary, Summary } from '../functions/summary.ts';
import { Attachment } from '../support/attachment.ts';
import type { Path } from '../support/location.ts';
import { remembered } from '../support/remembered.ts';
import { asideOf } from './inspect.ts';

/**
 * The steps that a rule has to inspect: all but those whose summary fails `mayMatter`, or `patchesMayMatter` for patches.
 * Each test must pass whenever the rule would find something, so that skipping a step never changes a diagnostic.
 */
export function stepsWhere(
  trace: readonly StepTrace[],
  mayMatter: (summary: Summary) => boolean,
  patchesMayMatter: (summary: PatchSummary) => boolean = () => true,
): StepTrace[] {
  return trace.filter(({ [RUN]: run }) => {
    const ofCode = asideOf(run, 'summary')?.summary;
    if (ofCode) return mayMatter(ofCode);
    const ofPatches = asideOf(run, 'patch-summary')?.summary;
    return ofPatches === undefined || patchesMayMatter(ofPatches);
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
