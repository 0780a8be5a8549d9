import type { Pass } from '../../engine/settle/live.ts';
import type { Side } from '../case/run/side.ts';
import { idOf, type Point, pointsOf } from '../coverage/points.ts';

/** The reconciles of a side's own XR, and those of the XRs that are nested in it. */
export function passesOf({ settlements }: Side): Record<'own' | 'nested', Pass[]> {
  const passes = settlements.flatMap((settlement) => settlement.passes);
  return { own: passes.filter(({ prefix }) => prefix === ''), nested: passes.filter(({ prefix }) => prefix !== '') };
}

export function pointsIn(passes: readonly Pass[]): Point[] {
  return passes
    .flatMap(({ reconciliation }) => reconciliation.trace)
    .flatMap(pointsOf)
    .filter(({ reached }) => reached !== undefined);
}

export function reachedIn(passes: readonly Pass[]): Set<string> {
  return new Set(pointsIn(passes).flatMap((point) => (point.reached ? idOf(point) : [])));
}
