import { RUN, type StepRun, type StepTrace } from '../engine/trace.ts';
import type { PatchRun, Write } from '../functions/inspection.ts';
import { type Json, listAt, stringAt } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import { builtinOf, inspected } from './inspect.ts';
import type { RenderEvidence } from './rule.ts';
import { stepsWhere } from './shortcut.ts';

export interface AppliedPatch {
  readonly run: StepRun;
  readonly write: Write;
  readonly patch: PatchRun;
}

/** Every patch that a reconcile tried on the XR or a resource, in order. */
export function patchesOf({ reconciliation }: RenderEvidence): AppliedPatch[] {
  // A step with a summary ran code, and has no patches.
  return inspected(stepsWhere(reconciliation.trace, () => false)).flatMap(([run, { writes }]) =>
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
