import { mayHoldWanted } from '../config/folder-filter.ts';
import { isManifestFile } from '../engine/roles.ts';
import { differencesOf, withDifferences } from '../support/bundle.ts';
import { loadRelevant, loadSettings, type Reading, type ReadOptions } from './files/load.ts';
import { pathsIn } from './files/relevance.ts';
import type { FileTree } from './files/tree.ts';
import type { GitPlace } from './git/command.ts';
import { aboutCrossplane, followFolder, manifestsIn } from './git/renames.ts';
import type { Target } from './git/revisions.ts';
import { ScratchRepository } from './git/scratch.ts';
import type { Sides } from './sides.ts';

export interface Comparison extends Sides {
  /** The commit that the base was read from. */
  readonly baseCommit?: string | undefined;
}

/** Makes a filter for files from the texts of the sides' crosscheck.yaml. */
export type Narrowing = (settings: readonly string[]) => Promise<ReadOptions['isWanted']>;

/** A commit or a working tree, and how to reach the rest of its repository. */
export interface Change {
  readonly repository: string;
  /** Where to merge, if the repository is temporary and may be written to. */
  readonly scratch?: GitPlace;
  readonly tree: FileTree;
  /** The checked folder, from the top of the repository. */
  readonly folder: string;
  /** The id of a commit that has the change. One that has to be made goes into the scratch repository. */
  commit(scratch: ScratchRepository): Promise<string>;
  /** The files of one of the target's commits. */
  treeOfTarget(commit: string): FileTree;
  treeOfMerge(scratch: GitPlace, tree: string): FileTree;
}

export interface CompareOptions {
  readonly narrow?: Narrowing;
  /** Compares with the merge base even if the merge would succeed. */
  readonly skipsMerge?: boolean;
  /** For a fork, which may use only the submodules that were opened for its target. */
  readonly readsTargetFirst?: boolean;
}

/**
 * Reads what merging a change will do: the target's tip, and that tip with the change merged in. If a file that the
 * check reads conflicts, it reads the merge base and the change as it is, together with the tip's rules.
 */
export async function compare(change: Change, target: Target, options: CompareOptions = {}): Promise<Comparison> {
  const scratch = new ScratchRepository(change.repository, change.scratch);
  try {
    return await compareIn(scratch, change, target, options);
  } finally {
    scratch.remove();
  }
}

/** The checked folder in one tree. */
interface Located {
  readonly tree: FileTree;
  readonly folder: string;
}

async function compareIn(
  scratch: ScratchRepository,
  change: Change,
  { tip, mergeBase }: Target,
  { narrow, skipsMerge, readsTargetFirst }: CompareOptions,
): Promise<Comparison> {
  const { own, onTarget: onTip } = await locate(scratch, change, tip);
  const atMergeBase = tip === mergeBase ? onTip : (await locate(scratch, { ...change, ...own }, mergeBase)).onTarget;
  const settings = await Promise.all(
    [...new Set([own, onTip, atMergeBase])].map(({ tree, folder }) => loadSettings(tree, folder)),
  );
  const options = await readOptionsOf(settings, narrow);
  const read = ({ tree, folder }: Located): Promise<Reading> => loadRelevant(tree, folder, options);
  const readPair = async (target: Located): Promise<[base: Reading, head: Reading]> =>
    readsTargetFirst ? [await read(target), await read(own)] : Promise.all([read(target), read(own)]);
  const [base, head] = await readPair(onTip);
  const rename = atMergeBase.folder !== own.folder && { renamed: { from: atMergeBase.folder, to: own.folder } };
  if (tip === mergeBase) return { ...sidesOf(head, base, { ...rename }), baseCommit: tip };

  let conflicts: string[] = [];
  if (!skipsMerge) {
    const merge = await scratch.merge(tip, await change.commit(scratch));
    const tree = change.treeOfMerge(await scratch.place(), merge.tree);
    const isRenamedByTarget = !rename && onTip.folder !== own.folder && (await holdsManifests({ ...onTip, tree }));
    const merged = await read({ tree, folder: isRenamedByTarget ? onTip.folder : own.folder });
    conflicts = merge.conflicts.filter((file) => [base, head, merged].some(({ origins }) => origins.has(file)));
    if (conflicts.length === 0)
      return { ...sidesOf(head, base, { ...rename, merged: merged.notes }), merged: merged.files, baseCommit: tip };
  }
  const unmerged = { conflicts, rules: settings[1] ?? '' };
  const [earlier, unmergedHead] = await readPair(atMergeBase);
  return { ...sidesOf(unmergedHead, earlier, { ...rename, unmerged }), baseCommit: mergeBase };
}

export function sidesOf(head: Reading, base?: Reading, others?: Sides['notes']): Sides {
  const notes = { ...others, head: head.notes, base: base?.notes };
  const isEmpty = Object.values(notes).every((note) => note === undefined);
  const sharing = base && withDifferences(head.files, differencesOf(base.files, head.files));
  return { head: head.files, base: sharing, notes: isEmpty ? undefined : notes };
}

/** Reads what the `paths` of any of the settings ask for. */
export async function readOptionsOf(settings: readonly string[], narrow?: Narrowing): Promise<ReadOptions> {
  const paths = settings.map(pathsIn);
  return {
    isWanted: await narrow?.(settings),
    mayHoldWanted: (folder) => paths.some((globs) => mayHoldWanted(globs, folder)),
  };
}

/** Finds the folder in the change and in a commit of the target. If only one of them has it, it may be renamed. */
async function locate(
  scratch: ScratchRepository,
  change: Change,
  commit: string,
): Promise<{ own: Located; onTarget: Located }> {
  const { folder } = change;
  const own = { tree: change.tree, folder };
  const onTarget = { tree: change.treeOfTarget(commit), folder };
  if (folder === '') return { own, onTarget };
  const isInChange = await holdsManifests(own);
  if (isInChange === (await holdsManifests(onTarget)) && !(await isFilledByChange(own, onTarget)))
    return { own, onTarget };

  const changed = await change.commit(scratch);
  const [from, to] = isInChange ? [changed, commit] : [commit, changed];
  const treeOfTo = isInChange ? onTarget.tree : change.tree;
  const other = (await followFolder(await scratch.place(), folder, from, to, treeOfTo)) ?? folder;
  return isInChange ? { own, onTarget: { ...onTarget, folder: other } } : { own: { ...own, folder: other }, onTarget };
}

async function holdsManifests({ tree, folder }: Located): Promise<boolean> {
  return [...(await tree.list(folder))].some(([file, { kind }]) => kind !== 'file' || isManifestFile(file));
}

/** Whether the target has the folder too, but with only a few other manifests in it. */
async function isFilledByChange(own: Located, onTarget: Located): Promise<boolean> {
  const [now, before] = await Promise.all([
    manifestsIn(own.tree, own.folder),
    manifestsIn(onTarget.tree, onTarget.folder),
  ]);
  return now.length > before.length * 2 && (await aboutCrossplane(onTarget.tree, before)).length === 0;
}
