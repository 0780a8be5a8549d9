import { RUN, type StepRun, type StepTrace } from '../engine/pipeline/trace.ts';
import type { PatchRun, Write } from '../functions/inspection.ts';
import type { PatchSummary } from '../functions/summary.ts';
import { type Json, listAt, stringAt } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import { builtinOf, inspected, inspectorOf } from './inspect.ts';
import type { RenderEvidence } from './rule.ts';
import { stepsWhere } from './shortcut.ts';

export interface AppliedPatch {
  readonly run: StepRun;
  readonly write: Write;
  readonly patch: PatchRun;
}

/** Every patch that a reconcile tried on the XR or a resource, in order. None if no step passes `mayMatter`. */
export function patchesOf(
  { reconciliation: { trace } }: RenderEvidence,
  mayMatter?: (summary: PatchSummary) => boolean,
): AppliedPatch[] {
  // A step with a summary of code has no patches.
  const never = (): boolean => false;
  if (!stepsWhere(trace, never, mayMatter).some(({ [RUN]: run }) => inspectorOf(run))) return [];
  return inspected(stepsWhere(trace, never)).flatMap(([run, { writes }]) =>
    writes.flatMap((write) => (write.patch ? [{ run, write, patch: write.patch }] : [])),
  );
}

export function describeTarget(key: string | undefined): string {
  return key === undefined ? 'the XR' : `"${key}"`;
}

/** One of the `resources` of a patch-and-transform step. */
export interface PatchTemplate {
  readonly run: StepRun;
  readonly key: string;
  readonly template: Json;
  /** Within the step. */
  readonly path: Path;
}

export const isPatchStep = (record: StepTrace): boolean => builtinOf(record)?.endsWith('patch-and-transform') === true;

export function patchTemplatesOf(trace: readonly StepTrace[]): PatchTemplate[] {
  return trace.filter(isPatchStep).flatMap(({ [RUN]: run }) =>
    listAt(run.step.input, 'resources').map((template, index) => ({
      run,
      key: stringAt(template, 'name'),
      template,
      path: ['input', 'resources', index],
    })),
  );
}
