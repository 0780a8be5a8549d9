import { compositesIn, type Pass } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { fieldAt } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { jsonEqual, objectAt } from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import type { Path } from '../../support/location.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateField } from '../inspect.ts';
import { undeclaredFieldFix } from '../meant-path.ts';

/**
 * A step writes a field of the XR's status that the XRD does not declare. A pipeline's status is applied server-side,
 * which refuses such a field. In `mode: Resources` it is updated, which drops the field.
 */
export function* undeclaredStatus(settlement: Settlement): Iterable<Diagnostic> {
  for (const { object, lastPass } of compositesIn(settlement.live)) {
    const { legacy } = lastPass.input.composition;
    for (const path of lastPass.undeclaredStatus) {
      const effect = legacy ? 'never stores it' : 'refuses the whole status, and the XR stalls';
      yield {
        code: 'undeclared-status',
        severity: legacy || isInCopiedOutputs(lastPass, path) ? 'warning' : 'error',
        message: `The XRD of ${kindOf(object)} does not declare ${formatFieldPath(path)}, so a cluster ${effect}.`,
        fix:
          undeclaredFieldFix(settlement.setup.world.typeOf(object).schema, path) ??
          "Declare it in the XRD's schema, or correct its name.",
        ...locateField(lastPass.reconciliation.trace, undefined, path),
      };
    }
  }
}

/** Which fields a whole `atProvider` has is the mock provider's guess. */
function isInCopiedOutputs({ input, reconciliation }: Pass, path: Path): boolean {
  const holder = fieldAt(reconciliation.result?.composite, path.slice(0, -1));
  return input.observed.some((resource) => jsonEqual(objectAt(resource, 'status', 'atProvider'), holder));
}
