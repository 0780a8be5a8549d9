import { locateOrigin } from '../../engine/pipeline.ts';
import { RUN, type StepRun } from '../../engine/trace.ts';
import { NAME_ANNOTATION } from '../../functions/go-templating/annotations.ts';
import { jsonEqual } from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { inspectionOf, isSuspected } from '../inspect.ts';
import type { RenderEvidence } from '../rule.ts';

/** A template writes two different resources under one key, and only the last is composed. */
export function duplicateKey({ reconciliation }: RenderEvidence): Diagnostic[] {
  const runs = reconciliation.trace.map((record) => record[RUN]);
  return runs.filter((run) => isSuspected(run, 'repeated-key')).flatMap((run) => [...repeatedKeys(run)]);
}

/** The same for patches and KCL, which give no sign of it until they are inspected. */
export function duplicateKeyElsewhere({ reconciliation }: RenderEvidence): Diagnostic[] {
  const runs = reconciliation.trace.map((record) => record[RUN]);
  return runs.filter((run) => !isSuspected(run, 'repeated-key')).flatMap((run) => [...repeatedKeys(run)]);
}

function* repeatedKeys(run: StepRun): Iterable<Diagnostic> {
  const whole = (inspectionOf(run)?.writes ?? []).filter(({ replaces }) => replaces);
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
