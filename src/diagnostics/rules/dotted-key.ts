import { locateOrigin } from '../../engine/pipeline.ts';
import { fieldAt } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import type { JsonObject } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { patchesOf } from '../patches.ts';
import type { RenderEvidence } from '../rule.ts';

/** A field path takes each dot for a level, so a key with dots in it needs brackets. */
export function* dottedKey(evidence: RenderEvidence): Iterable<Diagnostic> {
  for (const { run, write, patch } of patchesOf(evidence)) {
    const uses = [
      ...patch.reads.map(({ path, origin }) => ({ path, origin, object: patch.source })),
      { path: patch.target, origin: write.originOf([]), object: patch.before },
    ];
    for (const { path, origin, object } of uses) {
      const meant = fieldAt(object, path) === undefined ? withJoinedKey(object, path) : undefined;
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

/** The path with neighbouring segments joined into a key that the object has. */
function withJoinedKey(object: JsonObject, path: Path): Path | undefined {
  const start = path.findIndex((_, index) => fieldAt(object, path.slice(0, index + 1)) === undefined);
  for (let end = start + 2; end <= path.length; end++) {
    const joined = [...path.slice(0, start), path.slice(start, end).join('.')];
    if (fieldAt(object, joined) !== undefined) return [...joined, ...path.slice(end)];
  }
  return undefined;
}
