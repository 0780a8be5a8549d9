import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { RUN, type StepRun, type StepTrace } from '../../engine/pipeline/trace.ts';
import type { Write } from '../../functions/inspection.ts';
import { fieldAt, walk } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { type JsonObject, jsonEqual } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { inspected, inspectionOf, objectIn } from '../inspect.ts';
import type { RenderEvidence } from '../rule.ts';
import { stepsWhere } from '../shortcut.ts';

const READS_DESIRED_XR = /desired\.composite|\bdxr\b/;
const FUNCTION_ANNOTATION = /^(gotemplating\.fn\.crossplane\.io|krm\.kcl\.dev)\//;

/** A step writes to the XR's spec, labels or annotations, of which Crossplane applies nothing. */
export function* xrFieldIgnored({ input, reconciliation }: RenderEvidence): Iterable<Diagnostic> {
  if (input.composition.legacy) return;
  const { trace } = reconciliation;
  const observed = objectIn(reconciliation.observed, undefined) ?? {};
  const suspects = stepsWhere(
    trace,
    (summary) => summary.mayWriteBesideStatus(),
    ({ mayWriteBesideStatus }) => mayWriteBesideStatus,
  );
  for (const [run, { writes }] of inspected(suspects)) {
    for (const write of writes) {
      const path = write.key === undefined ? ignoredPath(write, observed) : undefined;
      if (path === undefined || mayBeReadAfter(run, trace)) continue;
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

/** A step may write to the desired XR as a message to a later step. */
function mayBeReadAfter(run: StepRun, trace: readonly StepTrace[]): boolean {
  const runs = trace.map((record) => record[RUN]);
  return runs
    .slice(runs.indexOf(run) + 1)
    .some((later) => READS_DESIRED_XR.test(`${JSON.stringify(later.step.input)}\n${inspectionOf(later)?.code}`));
}

/** The first field of the spec, labels or annotations that a write sets to something other than the XR has. */
function ignoredPath(write: Write, observed: JsonObject): Path | undefined {
  for (const [path, value] of walk(write.object)) {
    const [section, field, name] = path;
    const isIgnored = section === 'spec' || (section === 'metadata' && (field === 'labels' || field === 'annotations'));
    if (!isIgnored || typeof value === 'object' || FUNCTION_ANNOTATION.test(String(name))) continue;
    if (write.sets(path) && !write.isDefault?.(path) && !jsonEqual(value, fieldAt(observed, path))) return path;
  }
  return undefined;
}
