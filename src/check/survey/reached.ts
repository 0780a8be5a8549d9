import type { Pass } from '../../engine/settle/live.ts';
import type { Side } from '../case/run/side.ts';
import { type Point, type Reached, reachedBy } from '../coverage/points.ts';

/** The reconciles of a side's own XR, and those of the XRs that are nested in it. */
export function passesOf({ settlements }: Side): Record<'own' | 'nested', Pass[]> {
  const passes = settlements.flatMap((settlement) => settlement.passes);
  return { own: passes.filter(({ prefix }) => prefix === ''), nested: passes.filter(({ prefix }) => prefix !== '') };
}

const reachedInAll = (passes: readonly Pass[]): Reached =>
  passes.flatMap(({ reconciliation }) => reconciliation.trace).flatMap(reachedBy);

export function pointsIn(passes: readonly Pass[]): Set<Point> {
  return new Set(reachedInAll(passes).flatMap(([point, reached]) => (reached === undefined ? [] : point)));
}

/** By their ids. */
export function reachedIn(passes: readonly Pass[]): Set<string> {
  return new Set(reachedInAll(passes).flatMap(([{ id }, reached]) => (reached ? id : [])));
}
