import type { StepTrace } from '../engine/pipeline/trace.ts';
import { reportsConditions } from '../engine/settle/mock-provider.ts';
import { linesOf } from '../languages/coverage.ts';
import { type JsonObject, listAt, objectAt } from '../manifests/json.ts';
import { inspected } from './inspect.ts';
import { patchTemplatesOf } from './patches.ts';

export const READY_ANNOTATION = /(?:crossplane\.io|kcl\.dev)\/ready\b/;

export function hasNoConditions(observed: JsonObject): boolean {
  return !reportsConditions(observed) && observed.status === undefined;
}

/** Whether the author tests a resource's readiness in some steps. Such a test may need a field that the mocks lack. */
export function hasOwnReadinessTest(steps: readonly StepTrace[], key: string): boolean {
  if (
    patchTemplatesOf(steps).some((found) => found.key === key && listAt(found.template, 'readinessChecks').length > 0)
  )
    return true;
  return inspected(steps).some(([, seen]) => {
    const annotations = seen.writes
      .filter((write) => write.key === key)
      .map(({ object }) => objectAt(object, 'metadata'));
    const mayBeSetLater = READY_ANNOTATION.test(seen.code) && linesOf(seen.coverage(), { ran: false }).length > 0;
    return mayBeSetLater || READY_ANNOTATION.test(JSON.stringify(annotations));
  });
}
