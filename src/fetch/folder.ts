import { existsSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import type { Bundle } from '../support/bundle.ts';
import { InputError } from '../support/errors.ts';
import { loadRelevant, type ReadOptions } from './files/load.ts';
import type { FileTree } from './files/tree.ts';
import { type DiskEntry, type Listing, listFolder } from './folder-listing.ts';
import { blobTree } from './git/blobs.ts';

/** The files below a folder that can matter to a check, without those that git ignores. */
export async function readFolder(dir: string, options: ReadOptions = {}): Promise<Bundle> {
  if (!isFolder(dir))
    throw new InputError('not-a-folder', `"${dir}" is not a folder. Give the folder that holds the manifests.`);
  try {
    return await loadRelevant(workingTree(dir, await listFolder(dir)), options);
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    const advice = 'Make it readable, or have git ignore it.';
    throw new InputError('unreadable-file', `cannot read all of "${dir}": ${error.message}. ${advice}`);
  }
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function workingTree(dir: string, { onDisk, inIndexOnly }: Listing): FileTree {
  const index = blobTree(dir, inIndexOnly);
  return {
    entries: new Map<string, { isLink: boolean }>([...inIndexOnly, ...onDisk]),
    async read(paths, maxBytes) {
      const room = paths.reduce((left, file) => left - (onDisk.get(file)?.stats.size ?? 0), maxBytes);
      const absent = paths.filter((file) => inIndexOnly.has(file));
      const fromIndex = room < 0 ? undefined : await index.read(absent, room);
      if (fromIndex === undefined) return undefined;
      const contents = new Map(fromIndex);
      for (const file of paths) {
        const entry = onDisk.get(file);
        if (entry) contents.set(file, contentOf(entry));
      }
      return contents;
    },
  };
}

/** For many small files, synchronous calls are several times faster than the thread pool. */
function contentOf({ location, stats }: DiskEntry): Buffer {
  return stats.isSymbolicLink() ? readlinkSync(location, 'buffer') : readFileSync(location);
}
