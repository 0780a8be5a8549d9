import path from 'node:path';
import type { Change } from '../compare.ts';
import type { FileTree } from '../files/tree.ts';
import { git, gitLine } from '../git/command.ts';
import { commitTree, type Submodule } from '../git/commit-tree.ts';
import { findCommit, type Target } from '../git/revisions.ts';
import type { FolderPlace } from './listing.ts';
import { isCheckedOut, openClonedSubmodule } from './submodules.ts';
import { commitWorkingTree } from './uncommitted.ts';
import { workingTree } from './working-tree.ts';

/** A working tree as a change to a target. */
export function localChange(place: FolderPlace, target: Target): Change {
  const { top, folder } = place;
  const tree = workingTree(place);
  const blobs = new Map<string, Buffer>();
  const openCommitted = (submodule: Submodule): Promise<FileTree | undefined> => openClonedSubmodule(top, submodule);
  // A submodule that the merge leaves where it is keeps its uncommitted edits.
  const openMerged = async (submodule: Submodule): Promise<FileTree | undefined> => {
    const dir = path.join(top, submodule.path);
    const isCurrent = isCheckedOut(dir) && (await findCommit(dir, 'HEAD')) === submodule.commit;
    return isCurrent ? tree.openSubmodule(submodule.path, submodule.commit) : openCommitted(submodule);
  };
  return {
    repository: top,
    tree,
    folder,
    async commit(scratch) {
      const [commit] = await Promise.all([commitWorkingTree(tree, scratch), completePartialClone(top, target)]);
      return commit;
    },
    treeOfTarget: (commit) => tree.smudged.reveal(commitTree(top, commit, { blobs, openSubmodule: openCommitted })),
    treeOfMerge: (scratch, id) => tree.smudged.reveal(commitTree(scratch, id, { blobs, openSubmodule: openMerged })),
  };
}

/** A partial clone fetches blobs when they are read, which the scratch repository cannot do. A diff reads them. */
async function completePartialClone(top: string, { tip, mergeBase }: Target): Promise<void> {
  if ((await gitLine(top, 'config', '--get-regexp', '^remote\\..*\\.promisor$')) === undefined) return;
  for (const side of [tip, 'HEAD']) await git(top, ['diff-tree', '-r', '--shortstat', mergeBase, side, '--']);
}
