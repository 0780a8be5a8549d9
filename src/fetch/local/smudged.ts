import { hash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../support/group-by.ts';
import { filteredContent } from '../files/filtered.ts';
import type { FileTree } from '../files/tree.ts';
import { git, gitLine } from '../git/command.ts';
import { locationOf } from './listing.ts';

const INDEX_RECORD = /\d+ (\w+) \d\t([^\0]*)\0.*\n\s*mtime: (\d+):(\d+)\n.*\n.*\n\s*size: (\d+)/g;

/** A file as git last saw it on disk. */
interface IndexEntry {
  readonly id: string;
  readonly location: Buffer;
  readonly mtimeNs: bigint;
  readonly size: bigint;
}

/** Finds the real content of LFS and git-crypt files in a working tree, without running their filters. */
export class SmudgedFiles {
  readonly #top: string;
  #index: Promise<ReadonlyMap<string, IndexEntry[]>> | undefined;
  #commonDir: Promise<string | undefined> | undefined;

  constructor(top: string) {
    this.#top = top;
  }

  /** The same tree, with the real content wherever that is at hand. */
  reveal(tree: FileTree): FileTree {
    return {
      ...tree,
      read: async (paths, maxBytes) => {
        const stored = await tree.read(paths, maxBytes);
        if (stored === undefined) return undefined;
        const contents = new Map(stored);
        let room = maxBytes;
        for (const [file, content] of stored) {
          const real = filteredContent(content) && (await this.contentOf(content, room));
          if (real) contents.set(file, real);
          room -= real?.length ?? 0;
        }
        return contents;
      },
    };
  }

  /** The content that a pointer or an encrypted blob stands for. */
  async contentOf(stored: Buffer, maxBytes: number): Promise<Buffer | undefined> {
    const filtered = filteredContent(stored);
    if (filtered === undefined) return undefined;
    this.#index ??= readIndex(this.#top);
    const index = await this.#index;
    const blob = Buffer.concat([Buffer.from(`blob ${stored.length}\0`), stored]);
    const checkedOut = ['sha1', 'sha256'].flatMap((algorithm) => index.get(hash(algorithm, blob)) ?? []);
    // Without the key, only the index can tell that a decrypted file has not been edited.
    if (filtered.cause === 'git-crypt') return readUpTo(maxBytes, checkedOut.find(isUntouched)?.location);

    const { version: oid } = filtered;
    this.#commonDir ??= gitLine(this.#top, 'rev-parse', '--git-common-dir');
    const objects = path.resolve(this.#top, (await this.#commonDir) ?? '', 'lfs/objects');
    const inStore = path.join(objects, oid.slice(0, 2), oid.slice(2, 4), oid);
    for (const location of [...checkedOut.map((entry) => entry.location), inStore]) {
      const content = readUpTo(maxBytes, location);
      if (content && hash('sha256', content) === oid) return content;
    }
    return undefined;
  }
}

async function readIndex(top: string): Promise<Map<string, IndexEntry[]>> {
  const output = (await git(top, ['ls-files', '-z', '--stage', '--debug']))?.toString('latin1') ?? '';
  const entries = [...output.matchAll(INDEX_RECORD)].map(
    ([, id = '', name = '', seconds = 0, nanos = 0, size = 0]) => ({
      id,
      location: locationOf(top, name),
      mtimeNs: BigInt(seconds) * 1_000_000_000n + BigInt(nanos),
      size: BigInt(size),
    }),
  );
  return groupBy(entries, ({ id }) => id);
}

function isUntouched({ location, mtimeNs, size }: IndexEntry): boolean {
  const stats = lstatSync(location, { bigint: true, throwIfNoEntry: false });
  return stats?.mtimeNs === mtimeNs && stats.size === size;
}

function readUpTo(maxBytes: number, location: string | Buffer | undefined): Buffer | undefined {
  if (location === undefined) return undefined;
  const stats = lstatSync(location, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= maxBytes ? readFileSync(location) : undefined;
}
