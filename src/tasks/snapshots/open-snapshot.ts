import { isPartPath } from '../../snapshots/layout.ts';
import type { PartReader, Snapshot } from '../../snapshots/open.ts';
import { groupBy } from '../../support/group-by.ts';
import { compressed, decompressed } from './spool.ts';

/** A snapshot, with a way to get at its parts. */
export interface OpenSnapshot extends Snapshot {
  /** Gives a function to look them up. The text of one that is not there is empty. */
  readParts(paths: readonly string[]): Promise<(path: string) => string>;
}

export function partReaderOf(snapshots: readonly OpenSnapshot[]): PartReader {
  return async (parts) => {
    const readers = new Map<string, ((path: string) => string) | undefined>();
    for (const [cluster, own] of groupBy(parts, (part) => part.cluster)) {
      const snapshot = snapshots.find((other) => other.cluster === cluster);
      readers.set(cluster, await snapshot?.readParts(own.map(({ path }) => path)));
    }
    return parts.map(({ cluster, path }) => readers.get(cluster)?.(path) ?? '');
  };
}

/** For a snapshot that is not stored. Its parts are kept compressed. */
export async function inMemory(
  cluster: string,
  packed: AsyncIterable<readonly [path: string, text: string]>,
): Promise<OpenSnapshot> {
  const [files, parts] = [new Map<string, string>(), new Map<string, Uint8Array>()];
  for await (const [path, text] of packed) {
    if (isPartPath(path)) parts.set(path, compressed(text));
    else files.set(path, text);
  }
  const textAt = (path: string): string => {
    const part = parts.get(path);
    return part ? decompressed(part) : '';
  };
  return { cluster, files, readParts: () => Promise.resolve(textAt) };
}
