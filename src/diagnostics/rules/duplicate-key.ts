import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import type { StepRun } from '../../engine/pipeline/trace.ts';
import { NAME_ANNOTATION } from '../../functions/go-templating/annotations.ts';
import type { Write } from '../../functions/inspection.ts';
import { jsonEqual } from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { inspected } from '../inspect.ts';
import type { RenderEvidence } from '../rule.ts';
import { stepsWhere } from '../shortcut.ts';

/** A step writes two different resources under one key, and only the last is composed. */
export function duplicateKey({ reconciliation }: RenderEvidence): Diagnostic[] {
  const ran = reconciliation.trace.filter(({ status }) => status === 'ran');
  const suspects = stepsWhere(
    ran,
    (summary) => summary.mayRepeatKey(),
    ({ mayRepeatKey }) => mayRepeatKey,
  );
  return inspected(suspects).flatMap(([run, { writes }]) => [...repeatedKeys(run, writes)]);
}

function* repeatedKeys(run: StepRun, all: readonly Write[]): Iterable<Diagnostic> {
  const whole = all.filter(({ replaces }) => replaces);
  for (const [key, writes] of groupBy(whole, (write) => write.key)) {
    const last = writes.at(-1);
    const lost = writes.find(({ object }) => !jsonEqual(object, last?.object));
    if (last === undefined || lost === undefined) continue;
    yield {
      code: 'duplicate-key',
      severity: 'warning',
      message: `Step "${run.step.name}" writes the key "${key}" more than once. Only the last counts, so an earlier ${kindOf(lost.object)} is never created.`,
      fix: "Give each resource its own key. In a loop, put the item's name in it.",
      ...locateOrigin(
        run.step,
        last.originOf(last.via === 'template' ? ['metadata', 'annotations', NAME_ANNOTATION] : []),
      ),
    };
  }
}
