import type { ResourceChange } from './change.ts';
import type { ResourcePair } from './settled.ts';
import { isUsage, keepsProtection } from './stakes.ts';

type Amendment = Pick<ResourceChange, 'destructive' | 'stake' | 'reason'>;

/** A selector looks among the resources of its own XR, so a Usage cannot move to a nested one and mean the same. */
const xrOf = (key: string): string => key.slice(0, key.lastIndexOf('/') + 1);

/** By key, what to say of each protecting Usage that only gets another key, and of the one that takes its place. */
export function renamedUsages(pairs: readonly ResourcePair[]): Map<string, Amendment> {
  const arrivals = pairs.flatMap(({ key, before, after }) =>
    !before && after && isUsage(after) ? { key, after } : [],
  );
  const amendments = new Map<string, Amendment>();
  const harmless = { destructive: false, stake: 'protection' } as const;
  for (const { key, before, after, fate } of pairs) {
    if (!before || after || fate !== 'deleted' || !isUsage(before)) continue;
    const next = arrivals.find((other) => xrOf(other.key) === xrOf(key) && keepsProtection(before, other.after));
    if (next === undefined) continue;
    amendments.set(key, { ...harmless, reason: `"${next.key}" takes its place, and protects the same resource.` });
    amendments.set(next.key, { ...harmless, reason: `It takes the place of "${key}".` });
  }
  return amendments;
}
