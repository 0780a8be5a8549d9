import { CONFIG_FILE } from '../../config/config.ts';
import { InputError } from '../../support/errors.ts';

export type TreeEntry = { readonly kind: 'file' | 'link' } | { readonly kind: 'submodule'; readonly commit: string };

/** The files of a working tree or a commit, before any is read. Paths start at its top. */
export interface FileTree {
  /** What lies below a folder. No link is followed, and no submodule is entered. */
  list(folder: string): Promise<ReadonlyMap<string, TreeEntry>>;
  /** The content of listed files, and the target of links. Gives undefined if they hold more than `maxBytes`. */
  read(paths: readonly string[], maxBytes: number): Promise<ReadonlyMap<string, Buffer> | undefined>;
  /** Gives undefined if the submodule, or that commit of it, is not at hand. */
  openSubmodule(path: string, commit: string): Promise<FileTree | undefined>;
}

/** The most names that are looked at, whether or not they matter. */
export const MAX_ENTRIES = 1_000_000;

export function tooManyEntries(): InputError {
  return new InputError(
    'bundle-too-large',
    'the folder holds more than 1,000,000 files, counting those behind symbolic links, which is the limit. Check a smaller folder.',
  );
}

export const MAX_FILES = 100_000;
export const MAX_BYTES = 500_000_000;

export function tooMuchToRead(limit: string = `${MAX_BYTES / 1e6} MB`): InputError {
  return new InputError(
    'bundle-too-large',
    `there is more to read than the limit of ${limit}. List the folders that matter under "paths" in ${CONFIG_FILE}, or check a smaller folder.`,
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

/** What the paths below a folder start with. */
export function prefixOf(folder: string): string {
  return folder === '' ? '' : `${folder}/`;
}
