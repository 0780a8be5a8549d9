import { InputError } from '../../support/errors.ts';
import type { FileTree } from '../files/tree.ts';
import { damaged, type GitOptions, git } from './command.ts';

export const LINK_MODE = '120000';
export const SUBMODULE_MODE = '160000';
/** The most that git prints around a blob: its size and two line breaks. */
const FRAMING_BYTES = 12;

export interface BlobEntry {
  readonly id: string;
  readonly isLink: boolean;
}

/** Files read straight from a repository's objects, so no filter or conversion runs. */
export function blobTree(gitDir: string, entries: ReadonlyMap<string, BlobEntry>): FileTree {
  return {
    entries,
    async read(paths, maxBytes) {
      const contents = new Map<string, Buffer>();
      if (paths.length === 0) return contents;
      const input = paths.map((file) => `${entries.get(file)?.id}\n`).join('');
      const maxBuffer = maxBytes + paths.length * FRAMING_BYTES;
      const output = await catFile(gitDir, { input, maxBuffer });
      if (output === undefined) return undefined;
      let offset = 0;
      for (const file of paths) {
        const start = output.indexOf('\n', offset) + 1;
        const size = output.toString('latin1', offset, start - 1);
        if (!/^\d+$/.test(size)) throw damaged(gitDir);
        contents.set(file, output.subarray(start, start + Number(size)));
        offset = start + Number(size) + 1;
      }
      return contents;
    },
  };
}

/** Nothing if git had to be stopped for printing too much. Asking for the sizes first would open every object twice. */
async function catFile(gitDir: string, options: GitOptions): Promise<Buffer | undefined> {
  try {
    return (await git(gitDir, ['cat-file', '--batch=%(objectsize)', '--buffer'], options)) ?? Buffer.alloc(0);
  } catch (error) {
    if (error instanceof InputError && error.code === 'bundle-too-large') return undefined;
    throw error;
  }
}
