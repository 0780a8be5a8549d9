import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { type Failure, RUN, type StepRun } from '../../engine/pipeline/trace.ts';
import type { MissedChange } from '../../functions/function.ts';
import { arrivalOf } from '../../functions/releases/history.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { RenderEvidence } from '../rule.ts';

/** A step fails on something that its function only has in a later release than the pinned one. */
export function functionTooOld(failure: Failure, run: StepRun): Diagnostic | undefined {
  const cause = missedIn(run).findLast(({ isFatal }) => isFatal);
  if (cause === undefined) return undefined;
  const fix = `The function is from before ${arrivalOf(cause.change)}, which brought ${cause.change.what}. ${upgrade(run, cause)}`;
  return { code: 'function-too-old', severity: 'error', message: failure.message, fix, ...failure.location };
}

/** A step goes on without something that a later release of its function would do. */
export function* olderFunction({ reconciliation: { trace, failure } }: RenderEvidence): Iterable<Diagnostic> {
  for (const { [RUN]: run } of trace) {
    for (const missed of missedIn(run)) {
      const { change, origin } = missed;
      if (missed.isFatal && failure) continue;
      const effect = change.unfollowed ? ' Crosscheck does as the later release does, so a cluster may differ.' : '';
      yield {
        code: 'older-function',
        severity: 'warning',
        message: `Step "${run.step.name}" runs a function from before ${arrivalOf(change)}, which brought ${change.what}.${effect}`,
        fix: missed.ignored
          ? `The pinned release ignores "${missed.ignored}". Remove it, or see what a later release makes of it.`
          : upgrade(run, missed),
        ...locateOrigin(run.step, origin),
      };
    }
  }
}

export function missedIn({ asides }: StepRun): MissedChange[] {
  return asides.filter((aside) => aside.kind === 'missed-change');
}

function upgrade({ step, pinned }: StepRun, { change }: MissedChange): string {
  return `Raise the Function "${step.functionName}" from ${pinned} to ${arrivalOf(change)} or a later one, or do without.`;
}
