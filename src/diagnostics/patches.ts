import type { StepRun } from '../engine/trace.ts';
import type { PatchRun, Write } from '../functions/inspection.ts';
import { inspected } from './inspect.ts';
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
