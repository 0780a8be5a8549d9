import { type Failure, RUN, type StepRun } from '../engine/pipeline/trace.ts';
import { RefusedXrError } from '../engine/settle/refused-xr.ts';
import { locate } from '../manifests/manifest.ts';
import type { InputError } from '../support/errors.ts';
import { type Path, POSITIONS } from '../support/location.ts';
import { advised } from './advice/advice.ts';
import { compositionFix } from './advice/compositions.ts';
import { lookAlikeOfMissing, refusalAdvice } from './advice/refusals.ts';
import { adviceOnStep } from './advice/step-failure.ts';
import type { Diagnostic } from './diagnostic.ts';
import { locateResource } from './resources.ts';
import type { FailureRule, RenderEvidence } from './rule.ts';
import { conditionNotSupported } from './rules/condition-not-supported.ts';
import { failsOnFirstReconcile } from './rules/fails-on-first-reconcile.ts';
import { invalidInput } from './rules/invalid-input.ts';
import { invalidReadyAnnotation } from './rules/invalid-ready-annotation.ts';
import { invalidTemplateOutput } from './rules/invalid-template-output.ts';
import { functionTooOld } from './rules/older-function.ts';
import { unmatchedPatch } from './rules/unmatched-patch.ts';

/** Tried in order on a fatal result. The first that recognises it gives the diagnostic. */
const rules: readonly FailureRule[] = [
  functionTooOld,
  conditionNotSupported,
  invalidInput,
  unmatchedPatch,
  invalidReadyAnnotation,
  failsOnFirstReconcile,
  invalidTemplateOutput,
];

const FIXES: Readonly<Record<string, string>> = {
  'unknown-function':
    'Pass --run-functions. Or under "functions" in crosscheck.yaml, map its package to a built-in if it is a fork or ' +
    'mirror of one, or to the gRPC endpoint where it runs. In the service, the operator allows functions and sets endpoints.',
  'missing-credential':
    'Supply that Secret, with dummy data if need be. For "render", pass it with --function-credentials.',
  'invalid-name':
    'Use only lower-case letters, digits, "-" and ".", or leave the name out and let Crossplane generate one.',
  'condition-not-supported':
    "In a cluster, put the condition in the step's template or KCL, use function-conditional-patch-and-transform, " +
    'or drop resources in a later function-cel-filter step.',
  'observed-without-key':
    'Give every resource a key. A KCL object with neither metadata.name nor the name annotation has an empty one, ' +
    'and fails every reconcile after the first. Unnamed templates of mode Resources need names in an earlier change.',
  'unknown-xr-version': "Give the XR's apiVersion a version that the XRD has, or add its version to the XRD.",
  'requirements-unstable': 'Make the selectors depend only on the XR, not on what an earlier call fetched.',
};

const REFUSED_FIELDS: Readonly<Record<string, Path>> = {
  'invalid-name': ['metadata', 'name'],
  'already-controlled': ['metadata', 'ownerReferences'],
};

export function failureOf({ code, message, location, positions }: InputError): Failure {
  return { kind: 'failed', code, message, ...(location && { location }), ...(positions && { [POSITIONS]: positions }) };
}

export function diagnosticOfError(error: InputError): Diagnostic {
  const diagnostic = diagnosticOfFailure(failureOf(error));
  if (!(error instanceof RefusedXrError)) return diagnostic;
  const { xr, refusal, schema } = error;
  const refused = { refusal, schema, object: xr.object };
  const lookAlike = lookAlikeOfMissing(refused);
  return { ...advised(diagnostic, refusalAdvice(refused)), ...(lookAlike && locate(xr, lookAlike)) };
}

/** Given `evidence`, a failure over one resource points at the line that wrote that resource. */
export function diagnosticOfFailure(failure: Failure, evidence?: RenderEvidence): Diagnostic {
  const positions = failure[POSITIONS];
  return { ...describeFailure(failure, evidence), ...(positions && { [POSITIONS]: positions }) };
}

function describeFailure(failure: Failure, evidence: RenderEvidence | undefined): Diagnostic {
  const { code, message, resource, [RUN]: run } = failure;
  const location =
    evidence && resource !== undefined ? locateResource(evidence, resource, REFUSED_FIELDS[code]) : failure.location;
  const fix = compositionFix(message) ?? FIXES[code];
  const asItIs: Diagnostic = { code, severity: 'error', message, ...(fix && { fix }), ...location };
  if (run && code === 'function-crashes') return advised(asItIs, adviceOnStep(message, run));
  if (run === undefined || code !== 'fatal-result') return asItIs;
  const diagnostic = byRule(failure, run) ?? asItIs;
  return diagnostic.message === message ? advised(diagnostic, adviceOnStep(message, run)) : diagnostic;
}

function byRule(failure: Failure, run: StepRun): Diagnostic | undefined {
  for (const rule of rules) {
    const diagnostic = rule(failure, run);
    if (diagnostic) return diagnostic;
  }
  return undefined;
}
