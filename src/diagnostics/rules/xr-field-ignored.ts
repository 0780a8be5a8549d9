import { locateOrigin } from '../../engine/pipeline.ts';
import type { Write } from '../../functions/inspection.ts';
import { fieldAt, walk } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { type JsonObject, jsonEqual } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { inspected, objectIn } from '../inspect.ts';
import type { RenderEvidence } from '../rule.ts';

const READS_DESIRED_XR = /desired\.composite|\bdxr\b/;
const FUNCTION_ANNOTATION = /^(gotemplating\.fn\.crossplane\.io|krm\.kcl\.dev)\//;

/** A step writes to the XR's spec, labels or annotations, of which Crossplane applies nothing. */
export function* xrFieldIgnored({ input, reconciliation }: RenderEvidence): Iterable<Diagnostic> {
  if (input.composition.legacy) return;
  const { steps } = input.composition;
  const observed = objectIn(reconciliation.observed, undefined) ?? {};
  const inspections = inspected(reconciliation.trace);
  for (const [position, [run, { writes }]] of inspections.entries()) {
    const later = [
      JSON.stringify(steps.slice(steps.indexOf(run.step) + 1).map((step) => step.input)),
      ...inspections.slice(position + 1).map(([, { code }]) => code),
    ];
    // It may be a message to a later step.
    if (later.some((text) => READS_DESIRED_XR.test(text))) continue;
    for (const write of writes) {
      const path = write.key === undefined ? ignoredPath(write, observed) : undefined;
      if (path === undefined) continue;
      yield {
        code: 'xr-field-ignored',
        severity: 'warning',
        message: `Step "${run.step.name}" sets ${formatFieldPath(path)} of the XR, but Crossplane applies only the XR's status.`,
        fix: 'Write it to the status, or to the context if a later step needs it.',
        ...locateOrigin(run.step, write.originOf(path)),
      };
    }
  }
}

/** Repeating what the XR has already does no harm. */
function ignoredPath(write: Write, observed: JsonObject): Path | undefined {
  for (const [path, value] of walk(write.object)) {
    const [section, field, name] = path;
    const isIgnored = section === 'spec' || (section === 'metadata' && (field === 'labels' || field === 'annotations'));
    if (!isIgnored || typeof value === 'object' || FUNCTION_ANNOTATION.test(String(name))) continue;
    if (write.sets(path) && !jsonEqual(value, fieldAt(observed, path))) return path;
  }
  return undefined;
}
