import { isConditionTrue } from '../../engine/conditions.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateResource } from '../resources.ts';

/** Crossplane judges an XR by the resources that are desired now, and knows nothing of those that are held back. */
export function* readyTooEarly({ passes, live }: Settlement): Iterable<Diagnostic> {
  const own = passes.filter(({ prefix }) => prefix === '').map(({ reconciliation }) => reconciliation);
  if (own[0]?.observed?.resources !== undefined) return;
  const ready = own.find(({ result }) => result && isConditionTrue(result.composite, 'Ready'))?.result;
  if (ready === undefined) return;
  // A Usage only orders deletion, and cannot be made before what it names.
  const late = [...live.resources]
    .filter(([key, { desired }]) => !Object.hasOwn(ready.resources, key) && !kindOf(desired).endsWith('Usage'))
    .map(([key]) => key);
  const [first] = late;
  if (first === undefined) return;
  yield {
    code: 'ready-too-early',
    severity: 'warning',
    message: `A new XR reports Ready before ${listed(late.map((key) => `"${key}"`))} ${late.length > 1 ? 'exist' : 'exists'}.`,
    fix: 'Mark the XR as not ready while a resource is held back. function-sequencer does so with resetCompositeReadiness.',
    ...locateResource(live.lastPass, first),
  };
}
