import { compositesIn } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateField } from '../inspect.ts';

/** A step writes a field of the XR's status that the XRD does not declare. */
export function* undeclaredStatus(settlement: Settlement): Iterable<Diagnostic> {
  for (const live of compositesIn(settlement.live)) {
    const { undeclaredStatus: paths, reconciliation } = live.lastPass;
    for (const path of paths) {
      const field = formatFieldPath(path);
      yield {
        code: 'undeclared-status',
        severity: 'warning',
        message: `The XRD of ${kindOf(live.object)} does not declare ${field}, so a cluster never stores it.`,
        fix: "Declare it in the XRD's schema, or correct its name.",
        ...locateField(reconciliation.trace, undefined, path),
      };
    }
  }
}
