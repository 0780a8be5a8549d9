import { isConditionTrue } from '../../engine/conditions.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateResource } from '../resources.ts';

/** A new XR turns Ready while resources are still held back, because Crossplane counts only those desired so far. */
export function* readyTooEarly({ passes, live }: Settlement): Iterable<Diagnostic> {
  const own = passes.filter(({ prefix }) => prefix === '').map(({ reconciliation }) => reconciliation);
  // A paused XR observes nothing, whatever it has.
  if (own[0]?.observed === undefined || own[0].observed.resources !== undefined) return;
  const ready = own.find(({ result }) => result && isConditionTrue(result.composite, 'Ready'))?.result;
  if (ready === undefined) return;
  // A Usage has to come after the resources that it names, and the XR works without it.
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
