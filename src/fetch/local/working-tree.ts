import path from 'node:path';
import { remembered } from '../../support/remembered.ts';
import type { FileTree, TreeEntry } from '../files/tree.ts';
import { readBlobs } from '../git/blobs.ts';
import { declarationOf } from '../git/commit-tree.ts';
import { standInForSubmodule } from '../git/make-library.ts';
import { contentOf, type DiskEntry, type FolderPlace, type Listing, listFolder } from './listing.ts';
import { SmudgedFiles } from './smudged.ts';
import { isCheckedOut, openClonedSubmodule } from './submodules.ts';

export interface WorkingTree extends FileTree {
  readonly top: string;
  readonly smudged: SmudgedFiles;
  /** The files that have been listed so far, and the paths of those that have been read. */
  readonly onDisk: ReadonlyMap<string, DiskEntry>;
  readonly readPaths: ReadonlySet<string>;
}

/** The files on disk, with those that are untracked but without those that git ignores. */
export function workingTree({ top, isInGit }: Omit<FolderPlace, 'folder'>): WorkingTree {
  const onDisk: Listing['onDisk'] = new Map();
  const inIndexOnly = new Map<string, string>();
  const readPaths = new Set<string>();
  const listings = new Map<string, Promise<Map<string, TreeEntry>>>();

  const list = async (folder: string): Promise<Map<string, TreeEntry>> => {
    const listing = await listFolder({ top, folder, isInGit });
    const entries = new Map<string, TreeEntry>();
    for (const [file, { id, isLink }] of listing.inIndexOnly) {
      inIndexOnly.set(file, id);
      entries.set(file, { kind: isLink ? 'link' : 'file' });
    }
    for (const [file, entry] of listing.onDisk) {
      onDisk.set(file, entry);
      entries.set(file, { kind: entry.isLink ? 'link' : 'file' });
    }
    for (const [file, commit] of listing.submodules) entries.set(file, { kind: 'submodule', commit });
    return entries;
  };

  const tree: FileTree = {
    list: (folder) => remembered(listings, folder, list),
    async read(paths, maxBytes) {
      const room = paths.reduce((left, file) => left - (onDisk.get(file)?.stats.size ?? 0), maxBytes);
      const absent = paths.filter((file) => !onDisk.has(file));
      const ids = new Map(absent.map((file) => [file, inIndexOnly.get(file) ?? '']));
      const contents = room < 0 ? undefined : await readBlobs(top, ids, room);
      for (const file of paths) {
        const entry = onDisk.get(file);
        if (entry) contents?.set(file, contentOf(top, entry));
        readPaths.add(file);
      }
      return contents;
    },
    async openSubmodule(at, commit) {
      const dir = path.join(top, at);
      if (isCheckedOut(dir)) return workingTree({ top: dir, isInGit });
      const declared = await declarationOf(top, 'HEAD', at);
      return (await openClonedSubmodule(top, { path: at, commit, ...declared })) ?? standInForSubmodule(declared.url);
    },
  };
  const smudged = new SmudgedFiles(top);
  return { ...(isInGit ? smudged.reveal(tree) : tree), top, smudged, onDisk, readPaths };
}
