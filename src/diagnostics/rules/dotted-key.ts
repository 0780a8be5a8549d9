import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { withJoinedKey } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { patchesOf } from '../patches.ts';
import type { RenderEvidence } from '../rule.ts';

/** A field path takes each dot for a level, so a key with dots in it needs brackets. */
export function* dottedKey(evidence: RenderEvidence): Iterable<Diagnostic> {
  for (const { run, write, patch } of patchesOf(evidence, ({ mayMissDottedKey }) => mayMissDottedKey)) {
    const uses = [
      ...patch.reads.map(({ path, origin }) => ({ path, origin, object: patch.source })),
      { path: patch.target, origin: write.originOf([]), object: patch.before },
    ];
    for (const { path, origin, object } of uses) {
      const meant = withJoinedKey(object, path);
      if (meant === undefined) continue;
      yield {
        code: 'dotted-key',
        severity: 'warning',
        message: `${formatFieldPath(path)} does not lead to the key with dots in its name, because each dot goes one level down.`,
        fix: `Write ${formatFieldPath(meant)}.`,
        ...locateOrigin(run.step, origin),
      };
    }
  }
}
