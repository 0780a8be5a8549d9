import { fromRoot } from '../../functions/sources.ts';
import { InputError } from '../../support/errors.ts';
import { type Change, type Comparison, compare, readOptionsOf, sidesOf } from '../compare.ts';
import { loadRelevant, loadSettings } from '../files/load.ts';
import { commitsSince, mergeBase } from '../git/revisions.ts';
import { MirrorError } from './command.ts';
import type { Mirror } from './mirror.ts';
import { isBranchName, isCommitId, isFullRef } from './names.ts';
import { SubmoduleMirrors } from './submodules.ts';
import { fetchTarget, type Revision, unlessUnrelated } from './targets.ts';
import { inWorkspace, type MirrorSettings } from './workspace.ts';

export interface FetchOptions {
  /** The folder to check, from the top of the repository. */
  readonly folder?: string;
  readonly fromFork?: boolean;
  /** Whether to find `laterTip` and `ownCommits`. */
  readonly readsHistory?: boolean;
}

export interface Fetched extends Comparison {
  /** Where the commit's ref is now, if commits have been added on top of it. */
  readonly laterTip?: string | undefined;
  /** The commits that it has and its base lacks. */
  readonly ownCommits?: readonly string[];
}

/**
 * Fetches a commit and its target, and reads both without a checkout.
 * Throws `MirrorError` for what cannot be fetched, and `InputError` for what cannot be read or compared.
 */
export async function fetchSides(
  settings: MirrorSettings,
  revision: Revision,
  options: FetchOptions = {},
): Promise<Fetched> {
  checkRevision(revision);
  return inWorkspace(settings, async (workspace) => {
    const mirror = await workspace.open(settings.cloneUrl, revision.commit);
    await mirror.fetch(revision.commit, revision.fetchRef);
    const sides = await readSides(mirror, new SubmoduleMirrors(workspace), revision, options);
    if (!options.readsHistory) return sides;
    const ownCommits = sides.baseCommit ? await commitsSince(mirror.gitDir, sides.baseCommit, revision.commit) : [];
    return { ...sides, ownCommits, laterTip: await findLaterTip(mirror, revision).catch(unlessGone) };
  });
}

async function readSides(
  mirror: Mirror,
  submodules: SubmoduleMirrors,
  revision: Revision,
  options: FetchOptions,
): Promise<Comparison> {
  const { commit } = revision;
  const target = await fetchTarget(mirror, revision);
  const ofTarget = submodules.opener({ mayFetch: true }, mirror.url);
  const ofChange = submodules.opener({ mayFetch: !options.fromFork }, mirror.url);
  const tree = mirror.tree(commit, ofChange);
  const folder = fromRoot(options.folder ?? '');
  if (target === undefined)
    return sidesOf(await loadRelevant(tree, folder, await readOptionsOf([await loadSettings(tree, folder)])));
  const change: Change = {
    repository: mirror.gitDir,
    scratch: mirror.place,
    tree,
    folder,
    commit: () => Promise.resolve(commit),
    treeOfTarget: (id) => mirror.tree(id, ofTarget),
    treeOfMerge: (_scratch, id) => mirror.tree(id, ofChange),
  };
  return compare(change, target, { readsTargetFirst: options.fromFork });
}

async function findLaterTip(mirror: Mirror, { commit, fetchRef }: Revision): Promise<string | undefined> {
  const tip = await mirror.fetchTip(fetchRef);
  if (tip === undefined || tip === commit) return undefined;
  return (await mergeBase(mirror.gitDir, tip, commit).catch(unlessUnrelated)) === commit ? tip : undefined;
}

/** A forced push can remove the later tip while it is being fetched. The commit then still counts as the newest. */
function unlessGone(error: unknown): undefined {
  if (error instanceof MirrorError && error.code === 'commit-gone') return undefined;
  throw error;
}

function checkRevision({ commit, fetchRef, baseBranch, previousCommit = commit }: Revision): void {
  const named = isFullRef(fetchRef) && (baseBranch === undefined || isBranchName(baseBranch));
  if (named && isCommitId(commit) && isCommitId(previousCommit)) return;
  throw new InputError('unknown-revision', 'Only full commit ids and valid refs can be fetched.');
}
