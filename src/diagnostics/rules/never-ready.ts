import { isConditionTrue } from '../../engine/conditions.ts';
import { RUN, type StepTrace } from '../../engine/pipeline/trace.ts';
import type { LiveComposite } from '../../engine/settle/live.ts';
import { type Json, listAt } from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { inspected } from '../inspect.ts';
import { patchTemplatesOf } from '../patches.ts';
import { hasNoConditions, READY_ANNOTATION } from '../readiness.ts';
import { finalDesired, locateResource } from '../resources.ts';

/**
 * Every resource is healthy, but the XR is not Ready. A resource with a readiness test of the author's own is not
 * reported, because that test may need a status field that the mocks lack.
 */
export function* neverReady({ object, resources, lastPass }: LiveComposite): Iterable<Diagnostic> {
  const { trace } = lastPass.reconciliation;
  const desired = finalDesired(lastPass);
  if (isConditionTrue(object, 'Ready') || desired?.composite?.ready !== undefined) return;
  if (trace.some(({ runner }) => runner?.kind !== 'builtin')) return;
  const unready = [...resources].filter(
    ([key]) =>
      desired?.resources?.[key]?.ready === undefined && listAt(templateOf(trace, key), 'readinessChecks').length === 0,
  );

  const hasAutoReady = trace.some(({ runner }) => runner?.kind === 'builtin' && runner.name === 'function-auto-ready');
  const isJudged = (key: string): boolean => hasAutoReady || templateOf(trace, key) !== undefined;
  const unjudged = unready.filter(([key]) => !isJudged(key));
  const silent = unready.filter(([key, { observed }]) => isJudged(key) && hasNoConditions(observed));
  if (silent.length + unjudged.length === 0) return;
  if (inspected(trace).some(([, { code }]) => READY_ANNOTATION.test(code))) return;
  for (const [key, { observed }] of silent) {
    yield {
      code: 'never-ready',
      severity: 'warning',
      message: `The XR never becomes Ready, because "${key}" is a ${kindOf(observed)}, which has no Ready condition.`,
      fix: 'Mark it ready with the ready annotation of your function, or with "readinessChecks: [{type: None}]".',
      ...locateResource(lastPass, key),
    };
  }
  if (unjudged.length === 0) return;
  yield {
    code: 'never-ready',
    severity: 'warning',
    message: 'The XR never becomes Ready, because no step says when its resources are.',
    fix: `Add function-auto-ready as the last step. It is needed for ${listed(unjudged.map(([key]) => `"${key}"`))}.`,
    ...trace.at(-1)?.[RUN].step.locate(),
  };
}

/** function-patch-and-transform judges the readiness of its own resources. */
function templateOf(trace: readonly StepTrace[], key: string): Json | undefined {
  return patchTemplatesOf(trace).findLast((found) => found.key === key)?.template;
}
