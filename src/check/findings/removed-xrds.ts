import { definedKinds } from '../../engine/roles.ts';
import { stringAt } from '../../manifests/json.ts';
import { nameOf } from '../../manifests/kubernetes.ts';
import { hunksOfDocument } from '../causes/hunks.ts';
import { digestOf } from '../digests.ts';
import type { BundleConcern } from '../outcome.ts';
import type { Plan } from '../plan.ts';

/** This reaches the XRs of other repositories too, so it is held whether or not this one has an example. */
export function removedXrds(plan: Plan): BundleConcern[] {
  const { masker } = plan;
  const byName = new Map(plan.removedXrds.map((xrd) => [nameOf(xrd.object), xrd]));
  return [...byName].map(([name, xrd]) => ({
    reason: 'removed',
    summary: masker.name(
      `The XRD "${name}" is removed, which deletes every ${stringAt(xrd.object, 'spec', 'names', 'kind')} in a cluster, with its resources.`,
    ),
    digest: digestOf(name, ...definedKinds(xrd.object)),
    hunks: hunksOfDocument(plan, 'base', xrd),
  }));
}
