import { existsSync } from 'node:fs';
import path from 'node:path';
import { decodedName, type FileTree } from '../files/tree.ts';
import { SUBMODULE_MODE } from '../git/blobs.ts';
import { type GitPlace, gitLine, gitRecords } from '../git/command.ts';
import { commitTree, type Submodule } from '../git/commit-tree.ts';
import { findCommit } from '../git/revisions.ts';
import { SmudgedFiles } from './smudged.ts';

export function isCheckedOut(submodule: string): boolean {
  return existsSync(path.join(submodule, '.git'));
}

/** Finds a commit of a submodule among the clones that a repository already has. Nothing is fetched. */
export async function openClonedSubmodule(parent: GitPlace, submodule: Submodule): Promise<FileTree | undefined> {
  for await (const place of clonesOf(parent, submodule)) {
    if ((await findCommit(place, submodule.commit)) === undefined) continue;
    const tree = commitTree(place, submodule.commit, { openSubmodule: (inner) => openClonedSubmodule(place, inner) });
    return typeof place === 'string' ? new SmudgedFiles(place).reveal(tree) : tree;
  }
  return undefined;
}

/** Where a submodule's objects may be, the likeliest place first. */
async function* clonesOf(parent: GitPlace, { path: at, name }: Submodule): AsyncGenerator<GitPlace> {
  const top = typeof parent === 'string' ? parent : parent.dir;
  if (isCheckedOut(path.join(top, at))) yield path.join(top, at);

  // Git keeps the clone of a submodule that has been removed or moved.
  if (name !== undefined && !name.split(/[/\\]/).includes('..')) {
    const dir = path.resolve(top, (await gitLine(parent, 'rev-parse', '--git-path', `modules/${name}`)) ?? '');
    // Its settings may name a working tree that no longer exists.
    if (existsSync(path.join(dir, 'objects'))) yield { dir, env: { GIT_DIR: dir, GIT_WORK_TREE: dir } };
  }
  for (const record of await gitRecords(parent, 'ls-files', '-z', '--stage')) {
    if (!record.startsWith(SUBMODULE_MODE)) continue;
    const other = path.join(top, decodedName(record.slice(record.indexOf('\t') + 1)));
    if (isCheckedOut(other)) yield other;
  }
}
