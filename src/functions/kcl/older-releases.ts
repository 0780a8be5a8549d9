import { lacks } from '../releases/history.ts';
import { kcl } from '../releases/kcl.ts';

const { changes } = kcl;

/**
 * What a project's function counts as pinned to. Its tool chooses the image, on function-kcl v0.11.2 for `up` and v0.12.1
 * for `crossplane`. The tool's release is unknown, so these are no versions, and lack nothing that later ones brought.
 */
export const PROJECT_PINS = { up: 'up-project', crossplane: 'crossplane-project' } as const;

/** KCL 0.12.3 or an earlier one. A build between releases, tagged `v0.0.0-DATE-COMMIT`, is taken to have it. */
export function hasLegacyKcl(pinned: string | undefined): boolean {
  const isProject = pinned === PROJECT_PINS.up || pinned === PROJECT_PINS.crossplane;
  return isProject || lacks(pinned, changes.currentKcl) || pinned?.startsWith('v0.0.0') === true;
}

/** The check was off for a while, because KCL's lazy evaluation can append an item twice. */
export function allowsRepeatedKeys(pinned: string | undefined): boolean {
  return (
    pinned === PROJECT_PINS.up ||
    lacks(pinned, changes.uniqueKeys) ||
    (!lacks(pinned, changes.repeatedKeys) && lacks(pinned, changes.uniqueKeysAgain))
  );
}
