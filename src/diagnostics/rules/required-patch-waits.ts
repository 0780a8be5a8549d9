import { locateOrigin } from '../../engine/pipeline.ts';
import { RUN } from '../../engine/trace.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { own } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { inspectionOf } from '../inspect.ts';
import type { RenderEvidence } from '../rule.ts';

/** A required patch holds its resource back until its source exists, which is for ever if that is in the XR's spec. */
export function* requiredPatchWaits({ reconciliation }: RenderEvidence): Iterable<Diagnostic> {
  for (const { notes, response, [RUN]: run } of reconciliation.trace) {
    if (!notes.some((note) => note.kind === 'warning' && note.notFound && /: spec\b/.test(note.message))) continue;
    for (const { key, patch } of inspectionOf(run)?.writes ?? []) {
      if (key === undefined || !patch?.isRequired || patch.from !== 'composite') continue;
      const read = patch.reads.find(({ path, value }) => value === undefined && path[0] === 'spec');
      if (read === undefined || own(response?.desired?.resources, key)) continue;
      yield {
        code: 'patch-source-missing',
        severity: 'warning',
        message: `"${key}" is not created, and the XR is not Ready, because a required patch reads ${formatFieldPath(read.path)}, which the XR does not set.`,
        fix: 'Set the field, give it a default in the XRD, or make the patch optional.',
        ...locateOrigin(run.step, read.origin),
      };
    }
  }
}
