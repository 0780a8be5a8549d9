import { fromRoot } from '../../functions/sources.ts';
import { InputError } from '../../support/errors.ts';
import { type Change, type Comparison, compare, readOptionsOf, sidesOf } from '../compare.ts';
import { loadRelevant, loadSettings } from '../files/load.ts';
import { commitTree } from '../git/commit-tree.ts';
import { mergeBase } from '../git/revisions.ts';
import { type MirrorSettings, openMirror } from './mirror.ts';
import { isBranchName, isCommitId, isFullRef } from './names.ts';
import { SubmoduleMirrors } from './submodules.ts';
import { fetchTarget, type Revision, unlessUnrelated } from './targets.ts';

export interface FetchOptions {
  /** The folder to check, from the top of the repository. */
  readonly folder?: string;
  readonly fromFork?: boolean;
}

/**
 * Fetches a commit and its target, and reads both without a checkout.
 * Throws `MirrorError` for what cannot be fetched, and `InputError` for what cannot be read or compared.
 */
export async function fetchSides(
  settings: MirrorSettings,
  revision: Revision,
  options: FetchOptions = {},
): Promise<Comparison> {
  checkRevision(revision);
  const { commit, fetchRef } = revision;
  const mirror = await openMirror(settings, commit);
  await mirror.fetch(commit, fetchRef);
  const target = await fetchTarget(mirror, revision);

  const submodules = new SubmoduleMirrors(settings);
  const blobs = new Map<string, Buffer>();
  const ofTarget = { blobs, openSubmodule: submodules.opener({ mayFetch: true }) };
  const ofChange = { blobs, openSubmodule: submodules.opener({ mayFetch: !options.fromFork }) };
  const tree = commitTree(mirror.gitDir, commit, ofChange);
  const folder = fromRoot(options.folder ?? '');
  if (target === undefined)
    return sidesOf(await loadRelevant(tree, folder, await readOptionsOf([await loadSettings(tree, folder)])));
  const change: Change = {
    repository: mirror.gitDir,
    tree,
    folder,
    commit: () => Promise.resolve(commit),
    treeOfTarget: (id) => commitTree(mirror.gitDir, id, ofTarget),
    treeOfMerge: (scratch, id) => commitTree(scratch, id, ofChange),
  };
  return compare(change, target, { readsTargetFirst: options.fromFork });
}

/** Where the ref of a fetched commit is now, if commits have been added on top of it. */
export async function findLaterTip(
  settings: MirrorSettings,
  { commit, fetchRef }: Revision,
): Promise<string | undefined> {
  const mirror = await openMirror(settings, commit);
  const tip = await mirror.fetchTip(fetchRef);
  if (tip === undefined || tip === commit) return undefined;
  return (await mergeBase(mirror.gitDir, tip, commit).catch(unlessUnrelated)) === commit ? tip : undefined;
}

function checkRevision({ commit, fetchRef, baseBranch, previousCommit = commit }: Revision): void {
  const named = isFullRef(fetchRef) && (baseBranch === undefined || isBranchName(baseBranch));
  if (named && isCommitId(commit) && isCommitId(previousCommit)) return;
  throw new InputError('unknown-revision', 'Only full commit ids and valid refs can be fetched.');
}
