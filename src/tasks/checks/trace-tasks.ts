import { casesToTrace, type Trace } from '../../check/causes/situations.ts';
import { loadedPair } from '../../check/live/resources.ts';
import type { TaskHost } from '../../sandbox/protocol.ts';
import { type Answer, type CheckRef, outcomesIn, withPlan } from './plans.ts';

/** The indexes of the cases to trace, from lists of outcomes as JSON text. */
export async function findTracesTask({ slices }: { readonly slices: readonly string[] }): Promise<number[]> {
  return casesToTrace(outcomesIn(slices));
}

/** Reports after each run, which restarts the time limit. */
export function traceTask(
  check: CheckRef & { readonly index: number },
  { callEndpoint, download, readParts, report }: TaskHost<true>,
): Promise<Answer<Trace>> {
  return withPlan(check, async (plan) => {
    const pair = await loadedPair(plan.pairs, check.index, readParts);
    const { traceCase } = await import('../../check/causes/trace.ts');
    return plan.downloads.complete(download, () =>
      traceCase(plan, pair, { callEndpoint, onTrial: () => report(true) }),
    );
  });
}
