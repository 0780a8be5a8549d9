import { InputError } from '../../support/errors.ts';

/** Files as a folder or a commit holds them, before any is read. */
export interface FileTree {
  /** By path from the root. Submodules are left out. */
  readonly entries: ReadonlyMap<string, { readonly isLink: boolean }>;
  /** For a link, the path that it points to. Nothing, once it is clear that the files hold more than `maxBytes`. */
  read(paths: readonly string[], maxBytes: number): Promise<ReadonlyMap<string, Buffer> | undefined>;
}

/** The most names that are looked at, whether or not they matter. */
export const MAX_ENTRIES = 1_000_000;

export function tooManyEntries(): InputError {
  return new InputError(
    'bundle-too-large',
    'the folder holds more than 1,000,000 files, counting those behind symbolic links, which is the limit. Check a smaller folder.',
  );
}

/** Names need not be UTF-8, so they are listed as Latin-1, which keeps their bytes. This gives the name to show. */
export function decodedName(latin1: string): string {
  return /[\x80-\xff]/.test(latin1) ? Buffer.from(latin1, 'latin1').toString() : latin1;
}

/** `a` and `a/b`, for `a/b/c`. */
export function foldersAbove(file: string): string[] {
  return [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));
}
