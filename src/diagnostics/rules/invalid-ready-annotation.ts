import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import type { Failure, StepRun } from '../../engine/pipeline/trace.ts';
import { annotationOf } from '../../manifests/kubernetes.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { inspectionOf } from '../inspect.ts';

const KCL_ANNOTATION = 'krm.kcl.dev/ready';
const COMPLAINT = /invalid "[\w.]+\/ready" annotation value|under key "[\w.]+\/ready"/;

/** The ready annotation must be "True", "False" or "Unspecified". `Unknown` and an unquoted `True` are refused. */
export function invalidReadyAnnotation({ message, location }: Failure, run: StepRun): Diagnostic | undefined {
  if (!COMPLAINT.test(message)) return undefined;
  const fix = 'Write "True", "False" or "Unspecified", in quotes. Turn a condition\'s "Unknown" into "Unspecified".';
  // function-kcl does not say which object it means.
  const culprit = inspectionOf(run)?.writes.find(
    ({ object }) => !/^(True|False|Unspecified|)$/.test(annotationOf(object, KCL_ANNOTATION)),
  );
  const place = culprit
    ? locateOrigin(run.step, culprit.originOf(['metadata', 'annotations', KCL_ANNOTATION]))
    : location;
  return { code: 'invalid-ready-annotation', severity: 'error', message, fix, ...place };
}
