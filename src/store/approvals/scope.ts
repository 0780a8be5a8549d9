import type { Approval, Check } from '../generated/client.ts';

/** How long an approval waits for its change to turn up again outside its pull request. */
const PATIENCE_MS = 30 * 24 * 3600 * 1000;

/** Stands beside the ids of tokens and people, none of which is this. */
export const FORGE = 'forge';

export type Scope = Pick<Approval, 'commit' | 'branch' | 'pullRequest' | 'lastUsedAt' | 'landedCommit' | 'landedOn'>;
export type Place = Pick<Check, 'commit' | 'baseCommit' | 'branch' | 'onDefaultBranch' | 'pullRequest'>;

/** Who says where a check stands. Null for an upload that an earlier release stored. */
export function sourceOf({ eventBlob, senderId }: Pick<Check, 'eventBlob' | 'senderId'>): string | null {
  return eventBlob ? FORGE : senderId;
}

/**
 * Whether an approval holds for a check that has its fingerprint. It follows one change on its way to the default
 * branch, through rebases and the merge, and is spent there: making the same change again takes a new approval.
 */
export function holdsFor(approval: Scope, check: Place, now: Date): boolean {
  if (approval.pullRequest !== null && check.pullRequest !== null) return approval.pullRequest === check.pullRequest;
  if (check.commit !== null && [approval.commit, approval.landedCommit].includes(check.commit)) return true;
  if (now.getTime() - approval.lastUsedAt.getTime() > PATIENCE_MS) return false;
  if (approval.landedOn !== null) return check.onDefaultBranch && approval.landedOn === check.baseCommit;
  return check.onDefaultBranch || approval.branch === check.branch;
}

/** How the scope of an approval narrows when it is given on a check, or holds for one. */
export function afterUse(
  approval: Pick<Scope, 'pullRequest' | 'landedCommit' | 'landedOn'> & Pick<Approval, 'follows'>,
  check: Place & Pick<Check, 'eventBlob'>,
  now: Date,
): Omit<Scope, 'commit' | 'branch'> & Pick<Approval, 'follows'> {
  const lands = check.onDefaultBranch && approval.landedOn === null;
  return {
    lastUsedAt: now,
    follows: check.eventBlob ? FORGE : approval.follows,
    pullRequest: approval.pullRequest ?? check.pullRequest,
    landedCommit: lands ? (check.commit ?? '') : approval.landedCommit,
    landedOn: lands ? (check.baseCommit ?? '') : approval.landedOn,
  };
}
