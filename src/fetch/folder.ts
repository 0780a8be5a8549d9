import { existsSync, statSync } from 'node:fs';
import type { Bundle } from '../support/bundle.ts';
import { InputError } from '../support/errors.ts';
import { type CompareOptions, type Comparison, compare, readOptionsOf, sidesOf } from './compare.ts';
import { loadRelevant, loadSettings } from './files/load.ts';
import { findBranchOrCommit, findTarget } from './git/revisions.ts';
import { localChange } from './local/change.ts';
import { type FolderPlace, placeOfFolder } from './local/listing.ts';
import { workingTree } from './local/working-tree.ts';
import type { Sides } from './sides.ts';

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** The files below a folder that can matter to a check, without those that git ignores. */
export async function readFolder(dir: string): Promise<Bundle> {
  return (await readSides(dir)).head;
}

/** Reads a folder, and what it is compared with: another folder, or a git revision. */
export async function readSides(dir: string, base?: string, options: CompareOptions = {}): Promise<Comparison> {
  if (!isFolder(dir))
    throw new InputError('not-a-folder', `"${dir}" is not a folder. Give the folder that holds the manifests.`);
  try {
    const place = await placeOfFolder(dir);
    if (base === undefined) return await readFolders(place, undefined, options);
    if (isFolder(base)) {
      if (place.isInGit && (await findBranchOrCommit(dir, base))) {
        const choice = `Write "./${base}" for the folder, or "${base}~0" for the revision.`;
        throw new InputError('ambiguous-base', `"${base}" is both a folder and a git revision. ${choice}`);
      }
      return await readFolders(place, await placeOfFolder(base), options);
    }
    if (!place.isInGit) {
      const problem = `there is no folder "${base}", and "${dir}" is not in a git repository`;
      throw new InputError('unknown-base', `${problem}. Give a folder as the base.`);
    }
    const target = await findTarget(dir, base);
    return await compare(localChange(place, target), target, options);
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    const advice = 'Make it readable, or have git ignore it.';
    throw new InputError('unreadable-file', `cannot read all of "${dir}": ${error.message}. ${advice}`);
  }
}

async function readFolders(
  head: FolderPlace,
  base: FolderPlace | undefined,
  { narrow }: CompareOptions,
): Promise<Sides> {
  const own = { ...head, tree: workingTree(head) };
  const other = base && { ...base, tree: workingTree(base) };
  const settings = (other ? [own, other] : [own]).map(({ tree, folder }) => loadSettings(tree, folder));
  const options = await readOptionsOf(await Promise.all(settings), narrow);
  return sidesOf(
    await loadRelevant(own.tree, own.folder, options),
    other && (await loadRelevant(other.tree, other.folder, options)),
  );
}
