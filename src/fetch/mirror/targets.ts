import { InputError } from '../../support/errors.ts';
import { mergeBase, type Target } from '../git/revisions.ts';
import { MirrorError } from './command.ts';
import type { Mirror } from './mirror.ts';

/** The part of a forge's event that says what to compare. */
export interface Revision {
  readonly kind: 'push' | 'pull-request' | 'merge-queue';
  readonly commit: string;
  readonly fetchRef: string;
  readonly baseBranch?: string;
  readonly previousCommit?: string;
}

/** Fetches what a commit is compared with. A repository's first push has nothing. A queue's commit is like a push. */
export function fetchTarget(mirror: Mirror, revision: Revision): Promise<Target | undefined> {
  return revision.kind === 'pull-request' ? targetOfPullRequest(mirror, revision) : targetOfPush(mirror, revision);
}

async function targetOfPullRequest(mirror: Mirror, { commit, baseBranch, previousCommit }: Revision): Promise<Target> {
  const tip = baseBranch === undefined ? undefined : await mirror.fetchTip(`refs/heads/${baseBranch}`);
  const target = tip === undefined ? undefined : await targetAt(mirror, tip, commit);
  // Once the pull request is merged or its target deleted, only the target's earlier tip shows what it changed.
  if (previousCommit !== undefined && (target === undefined || target.mergeBase === commit)) {
    await mirror.fetch(previousCommit);
    return targetAt(mirror, previousCommit, commit);
  }
  if (target === undefined) throw new MirrorError('branch-gone', "The pull request's target branch no longer exists.");
  return target;
}

async function targetOfPush(
  mirror: Mirror,
  { commit, baseBranch, previousCommit }: Revision,
): Promise<Target | undefined> {
  const targetOf = async (ref: string): Promise<Target | undefined> => {
    const tip = await mirror.fetchTip(ref);
    return tip === undefined ? undefined : targetAt(mirror, tip, commit).catch(unlessUnrelated);
  };
  const target = baseBranch === undefined ? undefined : await targetOf(`refs/heads/${baseBranch}`);
  if (target !== undefined && target.mergeBase !== commit) return target;
  if (previousCommit !== undefined) {
    // Nothing is merged: a cluster that follows the branch goes from the old commit to the new, even on a forced push.
    await mirror.fetch(previousCommit);
    return { tip: previousCommit, mergeBase: previousCommit };
  }
  if (baseBranch !== undefined) return target;
  // A new branch, and the event names no default branch. If that holds the commit, this was its first push.
  const ofDefault = await targetOf('HEAD');
  return ofDefault?.mergeBase === commit ? undefined : ofDefault;
}

async function targetAt({ gitDir }: Mirror, tip: string, commit: string): Promise<Target> {
  return { tip, mergeBase: await mergeBase(gitDir, tip, commit) };
}

export function unlessUnrelated(error: unknown): undefined {
  if (error instanceof InputError && error.code === 'no-merge-base') return undefined;
  throw error;
}
