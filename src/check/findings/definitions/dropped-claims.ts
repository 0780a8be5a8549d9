import { stringAt } from '../../../manifests/json.ts';
import { nameOf } from '../../../manifests/kubernetes.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import { groupBy } from '../../../support/group-by.ts';
import { digestOf } from '../../digests.ts';
import type { BundleConcern } from '../../outcome.ts';
import type { Plan } from '../../plan.ts';

/**
 * The XRDs that stop offering a claim. A cluster accepts that, and keeps the claims and their CRD, but Crossplane never
 * starts their controller again. Claims may be in other repositories, so it is held whether or not this one has any.
 */
export function droppedClaims({ head, base, masker }: Plan): BundleConcern[] {
  const byName = (xrds: readonly Manifest[] = []): Map<string, Manifest[]> =>
    groupBy(xrds, ({ object }) => nameOf(object));
  const kept = byName(head.documents.byRole.xrd);
  return [...byName(base?.documents.byRole.xrd)].flatMap(([name, copies]): BundleConcern[] => {
    const claim = copies.map(claimKindOf).find((kind) => kind !== '');
    const now = kept.get(name);
    if (claim === undefined || now === undefined || now.some(claimKindOf)) return [];
    const summary = `The XRD "${name}" no longer offers the claim ${claim}. Once Crossplane restarts, no ${claim} is reconciled, and none can finish deleting.`;
    return [{ reason: 'unknown-effect', summary: masker.name(summary), digest: digestOf(name, claim) }];
  });
}

const claimKindOf = ({ object }: Manifest): string => stringAt(object, 'spec', 'claimNames', 'kind');
