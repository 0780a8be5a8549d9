import { lacks } from '../releases/history.ts';
import { kcl } from '../releases/kcl.ts';

const { changes } = kcl;

/** KCL 0.12.3 or an earlier one. A build between releases, tagged `v0.0.0-DATE-COMMIT`, is taken to have it. */
export function hasLegacyKcl(pinned: string | undefined): boolean {
  return lacks(pinned, changes.currentKcl) || pinned?.startsWith('v0.0.0') === true;
}

/** The check was off for a while, because KCL's lazy evaluation can append an item twice. */
export function allowsRepeatedKeys(pinned: string | undefined): boolean {
  return (
    lacks(pinned, changes.uniqueKeys) ||
    (!lacks(pinned, changes.repeatedKeys) && lacks(pinned, changes.uniqueKeysAgain))
  );
}
