import { InputError } from '../../support/errors.ts';
import { damaged, type GitOptions, type GitPlace, git } from './command.ts';

export const LINK_MODE = '120000';
export const SUBMODULE_MODE = '160000';
/** The most that git prints around a blob: its size and two line breaks. */
const FRAMING_BYTES = 12;

/**
 * Reads files straight from a repository's objects, so no filter or conversion runs. `ids` has the blob of each path.
 * `known` has the blobs read so far, by id, and gains the new ones. Gives undefined past `maxBytes`.
 */
export async function readBlobs(
  place: GitPlace,
  ids: ReadonlyMap<string, string>,
  maxBytes: number,
  known: Map<string, Buffer> = new Map(),
): Promise<Map<string, Buffer> | undefined> {
  const missing = [...new Set(ids.values())].filter((id) => !known.has(id));
  if (missing.length > 0) {
    const input = missing.map((id) => `${id}\n`).join('');
    const output = await catFile(place, { input, maxBuffer: maxBytes + missing.length * FRAMING_BYTES });
    if (output === undefined) return undefined;
    let offset = 0;
    for (const id of missing) {
      const start = output.indexOf('\n', offset) + 1;
      const size = output.toString('latin1', offset, start - 1);
      if (!/^\d+$/.test(size)) throw damaged(place);
      known.set(id, output.subarray(start, start + Number(size)));
      offset = start + Number(size) + 1;
    }
  }
  return new Map([...ids].map(([file, id]) => [file, known.get(id) ?? Buffer.alloc(0)]));
}

/** Gives undefined if git printed too much and was stopped. Asking for sizes first would open every object twice. */
async function catFile(place: GitPlace, options: GitOptions): Promise<Buffer | undefined> {
  try {
    return (await git(place, ['cat-file', '--batch=%(objectsize)', '--buffer'], options)) ?? Buffer.alloc(0);
  } catch (error) {
    if (error instanceof InputError && error.code === 'bundle-too-large') return undefined;
    throw error;
  }
}
