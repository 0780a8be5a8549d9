import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { RUN, type StepTrace } from '../../engine/pipeline/trace.ts';
import type { LiveComposite } from '../../engine/settle/live.ts';
import type { Delay } from '../../functions/inspection.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { mayGrow } from '../doubts.ts';
import { asideOf, builtinOf, inspected } from '../inspect.ts';
import { hasNoConditions, hasOwnReadinessTest } from '../readiness.ts';
import type { RenderEvidence } from '../rule.ts';
import { stepsWhere } from '../shortcut.ts';

export const NEVER_CREATED = { code: 'never-created', severity: 'warning' } as const;

export interface Cause {
  readonly cause: string;
  readonly fix: string;
}

/** A template writes no `---` between two documents, and the keys of the second replace those of the first. */
export function* overwrittenDocument({ reconciliation }: RenderEvidence): Iterable<Diagnostic> {
  const suspects = stepsWhere(reconciliation.trace, (summary) => summary.mayOverwriteDocument?.() === true);
  const templates = suspects.filter((record) => builtinOf(record) === 'function-go-templating');
  for (const [run, { overwritten = [] }] of inspected(templates)) {
    for (const { kind, origin } of overwritten) {
      yield {
        ...NEVER_CREATED,
        message: `A ${kind} of step "${run.step.name}" is lost, because no "---" parts it from the next document, which takes its place.`,
        fix: 'Start each document with "---" on a line of its own, within a loop too. Check that no "{{-" or "-}}" joins it to another line.',
        ...locateOrigin(run.step, origin),
      };
    }
  }
}

/** function-sequencer still holds a resource back once all else is healthy. */
export function* sequencedForEver(live: LiveComposite): Iterable<Diagnostic> {
  const { trace } = live.lastPass.reconciliation;
  for (const [index, { [RUN]: run }] of trace.entries()) {
    const delays = asideOf(run, 'delays')?.delays.filter(({ keys }) => keys.length > 0) ?? [];
    for (const delay of delays) {
      const found = causeOfDelay(delay, delays, trace.slice(0, index), live);
      if (found === undefined) continue;
      yield {
        ...NEVER_CREATED,
        message: `${listed(delay.keys.map((key) => `"${key}"`))} ${delay.keys.length > 1 ? 'are' : 'is'} never created, because step "${run.step.name}" waits for "${delay.pattern}", ${found.cause}.`,
        fix: found.fix,
        ...locateOrigin(run.step, delay.origin),
      };
    }
  }
}

/** Nothing where a mock may be to blame, or where the awaited resource is itself held back for a cause of its own. */
function causeOfDelay(
  delay: Delay,
  delays: readonly Delay[],
  earlier: readonly StepTrace[],
  live: LiveComposite,
): Cause | undefined {
  if (waitsForItself(delay, delays)) {
    return { cause: 'which in turn waits for it', fix: 'Remove the circle from the sequences.' };
  }
  if (delays.some(({ keys }) => keys.some(delay.fits)) || !earlier.every(builtinOf)) return undefined;
  if (delay.unready.length === 0) {
    if (mayGrow(live, earlier)) return undefined;
    const fix = 'Correct the key. If that resource is optional, give the rule a condition.';
    return { cause: 'which no earlier step composes for this XR', fix };
  }
  const key = delay.unready.find((unready) => !hasOwnReadinessTest(earlier, unready));
  const awaited = key === undefined ? undefined : live.resources.get(key)?.observed;
  if (awaited === undefined) return undefined;
  if (hasNoConditions(awaited)) {
    const fix = 'Mark it ready with the ready annotation of your function, or with "readinessChecks: [{type: None}]".';
    return { cause: `and a ${kindOf(awaited)} has no Ready condition`, fix };
  }
  if (earlier.some((record) => builtinOf(record) === 'function-auto-ready')) return undefined;
  return { cause: 'and no earlier step says when that is ready', fix: 'Put function-auto-ready before that step.' };
}

function waitsForItself(start: Delay, delays: readonly Delay[]): boolean {
  const awaitedBy = ({ fits }: Delay): Delay[] => delays.filter(({ keys }) => keys.some(fits));
  const reached = new Set(awaitedBy(start));
  for (const delay of reached) for (const next of awaitedBy(delay)) reached.add(next);
  return reached.has(start);
}
