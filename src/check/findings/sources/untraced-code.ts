import { groupBy } from '../../../support/group-by.ts';
import type { UntracedChange } from '../../evidence.ts';
import type { BundleConcern } from '../../outcome.ts';

/** Where no trace tells whether changed code has run, only an effect does. */
export function untracedWithoutEffect(changes: readonly UntracedChange[]): BundleConcern[] {
  const byChange = groupBy(changes, ({ what, digest }) => `${what} ${digest}`);
  return [...byChange.keys()].sort().flatMap((key): BundleConcern[] => {
    const seen = byChange.get(key) ?? [];
    if (seen.some(({ hasEffect }) => hasEffect)) return [];
    return seen.slice(0, 1).map(({ what, digest }) => ({
      reason: 'unread',
      summary: `No XR shows any effect of the change to ${what}. It cannot be traced, so it may be that none reaches it.`,
      digest,
    }));
  });
}
