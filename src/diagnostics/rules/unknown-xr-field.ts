import type { Settlement } from '../../engine/settle/settle.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { locate } from '../../manifests/manifest.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { undeclaredFieldFix } from '../meant-path.ts';

/** The XR sets a field that its XRD does not declare. */
export function* unknownXrField({ given, pruned, setup }: Settlement): Iterable<Diagnostic> {
  for (const path of pruned) {
    yield {
      code: 'unknown-field',
      severity: 'warning',
      message: `The XRD does not declare ${formatFieldPath(path)}. A cluster drops the field, and kubectl refuses the XR.`,
      fix:
        undeclaredFieldFix(setup.world.typeOf(given.submitted).schema, path) ??
        'Correct its name or indentation, or add it to the XRD.',
      ...locate(given.manifest, path),
    };
  }
}
