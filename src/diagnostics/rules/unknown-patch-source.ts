import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import type { LiveComposite } from '../../engine/settle/live.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { meantPath } from '../meant-path.ts';
import { declares } from '../mocks/mocked-paths.ts';
import { patchesOf } from '../patches.ts';

/** A patch reads a field that its source's schema does not have, so it is skipped for every XR. */
export function* unknownPatchSource({ lastPass, world }: LiveComposite): Iterable<Diagnostic> {
  for (const { run, patch } of patchesOf(lastPass)) {
    const schema = patch.from === 'environment' ? undefined : world.typeOf(patch.source).schema;
    for (const { path, origin, value } of patch.reads) {
      if (!schema || value !== undefined || path[0] === 'metadata' || declares(schema, path)) continue;
      const meant = meantPath(schema, path);
      yield {
        code: 'patch-source-missing',
        severity: 'warning',
        message: `A patch reads ${formatFieldPath(path)}, which the schema of ${kindOf(patch.source)} does not declare, so it never applies.`,
        fix: meant
          ? `Did you mean ${formatFieldPath(meant)}?`
          : 'Correct the path, declare the field, or remove the patch.',
        ...locateOrigin(run.step, origin),
      };
    }
  }
}
