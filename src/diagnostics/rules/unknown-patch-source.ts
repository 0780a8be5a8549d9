import { fieldSchema, type Schema } from '../../apiserver/schema.ts';
import { locateOrigin } from '../../engine/pipeline.ts';
import type { LiveComposite } from '../../engine/settle/live.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import type { Path } from '../../support/location.ts';
import { nearMiss } from '../../support/near-miss.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { declares } from '../mocks/mocked-paths.ts';
import { patchesOf } from '../patches.ts';

/** A patch reads a field that its source's schema does not have, so it is skipped for every XR. */
export function* unknownPatchSource({ lastPass, world }: LiveComposite): Iterable<Diagnostic> {
  for (const { run, patch } of patchesOf(lastPass)) {
    const schema = patch.from === 'environment' ? undefined : world.typeOf(patch.source).schema;
    for (const { path, origin, value } of patch.reads) {
      if (!schema || value !== undefined || path[0] === 'metadata' || declares(schema, path)) continue;
      const meant = corrected(schema, path);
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

function corrected(schema: Schema, [segment, ...rest]: Path): Path | undefined {
  if (segment === undefined) return [];
  const isKnown = typeof segment === 'number' || fieldSchema(schema, segment) !== undefined;
  const field = isKnown ? segment : nearMiss(segment, schema.properties.keys());
  if (field === undefined) return undefined;
  const child = typeof field === 'number' ? schema.items : fieldSchema(schema, field);
  const below = child && corrected(child, rest);
  return below && [field, ...below];
}
