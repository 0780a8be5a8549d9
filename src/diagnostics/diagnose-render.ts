import type { Manifest } from '../manifests/manifest.ts';
import type { Diagnostic } from './diagnostic.ts';
import { applyRules, type RenderEvidence, type RenderRule } from './rule.ts';
import { builtinDiffers } from './rules/builtin-differs.ts';
import { connectionKeyFiltered } from './rules/connection-key-filtered.ts';
import { dottedKey } from './rules/dotted-key.ts';
import { droppedField, strayField } from './rules/dropped-field.ts';
import { duplicateKey } from './rules/duplicate-key.ts';
import { emptyUsageLabels } from './rules/empty-usage-labels.ts';
import { emptyExternalName, sharedExternalName } from './rules/external-name.ts';
import { garbledFormat } from './rules/garbled-format.ts';
import { ignoredAnnotation } from './rules/ignored-annotation.ts';
import { ignoredInputField, ignoredTemplates, ignoredValue, sequencedTooEarly } from './rules/ignored-input.ts';
import { ignoredInstructionField } from './rules/ignored-instruction.ts';
import { refusedInput } from './rules/invalid-input.ts';
import { keyReused } from './rules/key-reused.ts';
import { metadataLost } from './rules/metadata-lost.ts';
import { misplacedField } from './rules/misplaced-field.ts';
import { namespaceOverridden } from './rules/namespace-overridden.ts';
import { overwrittenDocument } from './rules/never-created.ts';
import { noValue } from './rules/no-value.ts';
import { observedIgnored } from './rules/observed-ignored.ts';
import { olderFunction } from './rules/older-function.ts';
import { patchDiscards } from './rules/patch-discards.ts';
import { readBesideObject } from './rules/read-beside-object.ts';
import { requiredPatchWaits } from './rules/required-patch-waits.ts';
import { requiredResourceNotFound } from './rules/required-resource-not-found.ts';
import { sharedObject } from './rules/shared-object.ts';
import { unencodedConnectionDetail } from './rules/unencoded-connection-detail.ts';
import { unknownResourceName } from './rules/unknown-resource-name.ts';
import { fieldOfOtherCrossplane, wrongCrossplane } from './rules/wrong-crossplane.ts';
import { xrFieldIgnored } from './rules/xr-field-ignored.ts';

const onAnyReconcile: readonly RenderRule[] = [
  builtinDiffers,
  duplicateKey,
  refusedInput,
  ignoredInputField,
  ignoredTemplates,
  ignoredValue,
  metadataLost,
  namespaceOverridden,
  olderFunction,
  wrongCrossplane,
  requiredPatchWaits,
  droppedField,
];

/** These need a reconcile that did not fail. */
const onResult: readonly RenderRule[] = [
  unknownResourceName,
  keyReused,
  sharedObject,
  xrFieldIgnored,
  connectionKeyFiltered,
  dottedKey,
  patchDiscards,
  garbledFormat,
  emptyExternalName,
  sharedExternalName,
  overwrittenDocument,
  ignoredInstructionField,
  ignoredAnnotation,
  sequencedTooEarly,
  misplacedField,
  readBesideObject,
  unencodedConnectionDetail,
  emptyUsageLabels,
];

/** A check has its own versions of these, which allow for mocked values and for inputs that the repository lacks. */
async function renderOnly({ reconciliation: { trace } }: RenderEvidence): Promise<RenderRule[]> {
  // That rule brings all the advice on failures, which is large.
  const hasWarning = trace.some(({ notes }) => notes.some((note) => note.kind === 'warning' && !note.notFound));
  const onWarnings = hasWarning ? [(await import('./rules/function-warning.ts')).functionWarning] : [];
  return [fieldOfOtherCrossplane, ...onWarnings, requiredResourceNotFound, noValue, strayField];
}

/** For the one reconcile of a render. `observed` are the resources that the user gave. */
export async function diagnoseRender(evidence: RenderEvidence, observed: readonly Manifest[]): Promise<Diagnostic[]> {
  const ownRules = await renderOnly(evidence);
  return [...diagnoseReconcile(evidence), ...observedIgnored(observed), ...applyRules(ownRules, evidence)];
}

/** For any reconcile, of a render or of a check. */
export function diagnoseReconcile(evidence: RenderEvidence): Diagnostic[] {
  return applyRules(evidence.reconciliation.result ? [...onAnyReconcile, ...onResult] : onAnyReconcile, evidence);
}
