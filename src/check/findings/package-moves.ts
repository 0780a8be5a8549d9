import { parsePackage } from '../../engine/packages.ts';
import { groupKindOf } from '../../manifests/kubernetes.ts';
import { groupBy } from '../../support/group-by.ts';
import { listed } from '../../support/text.ts';
import { mayBeXr } from '../case/packages/may-be-xr.ts';
import { unseenMovesOf } from '../case/packages/package-evidence.ts';
import { isComposedByPackage } from '../case/packages/written-xrs.ts';
import { digestOf } from '../digests.ts';
import type { Evidence, UnseenMove } from '../evidence.ts';
import type { BundleConcern } from '../outcome.ts';
import type { Plan } from '../plan.ts';

const KINDS_SHOWN = 3;

/** The Configurations that change, where some XR may use them and no case shows the effect. */
export function unseenPackageMoves(plan: Plan, { unseenMoves }: Evidence): BundleConcern[] {
  const byMove = groupBy([...unseenMoves, ...ofWrittenXrs(plan)], ({ was, now }) => `${was} ${now}`);
  return [...byMove.keys()].sort().flatMap((key): BundleConcern[] => {
    const uses = byMove.get(key) ?? [];
    const kinds = [...new Set(uses.map(({ groupKind }) => groupKind))].sort();
    const shown = kinds.length > KINDS_SHOWN ? [...kinds.slice(0, KINDS_SHOWN), 'other kinds'] : kinds;
    return uses.slice(0, 1).map((move) => ({
      reason: 'unknown-effect',
      summary: plan.masker.text(describe(move, listed(shown))),
      digest: digestOf(key),
    }));
  });
}

/** The objects in the repository that may be XRs of a package. Those that it composes are cases. */
function ofWrittenXrs(plan: Plan): UnseenMove[] {
  const { head, base } = plan;
  if (base === undefined || !head.packages.changesConfigurations) return [];
  const cases = new Set(plan.pairs.map((pair) => pair.base?.xr));
  return base.documents.byRole.required.flatMap((manifest) => {
    const { object, file } = manifest;
    const isRendered = cases.has(manifest) && isComposedByPackage(base, manifest);
    const kind = { groupKind: groupKindOf(object), isRendered, mayBeXr: mayBeXr(object, base, [file]) };
    return unseenMovesOf(plan, kind, [file]);
  });
}

function describe({ was, now, isMissing }: UnseenMove, kinds: string): string {
  if (now === undefined)
    return `The Configuration ${was} is removed, which deletes the XRs of its kinds, and ${kinds} ${isMissing ? 'may come' : 'comes'} from it.`;
  const isBump = was !== undefined && parsePackage(was).name === parsePackage(now).name;
  const change = isBump
    ? `${was} moves to ${parsePackage(now).versions.join('@') || 'latest'}`
    : `${now} takes the place of ${was ?? 'another'}`;
  return isMissing
    ? `The Configuration ${change}, but cannot be downloaded, so the effect on ${kinds} is unknown.`
    : `The Configuration ${change}, and the effect on ${kinds} is unknown, since not all XRs of it are rendered.`;
}
