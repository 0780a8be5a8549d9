import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../support/errors.ts';
import { remembered } from '../../support/remembered.ts';
import { decodedName, MAX_ENTRIES, prefixOf, tooManyEntries } from '../files/tree.ts';
import { LINK_MODE, SUBMODULE_MODE } from '../git/blobs.ts';
import { gitLine, gitRecords } from '../git/command.ts';

const NEVER_WALKED = new Set(['.git', 'node_modules']);

export interface DiskEntry {
  /** Its path as Latin-1, which keeps the bytes of any name. */
  readonly name: string;
  readonly stats: Stats;
  readonly isLink: boolean;
  readonly isTracked?: boolean;
}

/** By path from the top of the working tree. */
export interface Listing {
  readonly onDisk: Map<string, DiskEntry>;
  /** What a sparse checkout leaves out. Such a file has not been deleted. */
  readonly inIndexOnly: Map<string, { readonly id: string; readonly isLink: boolean }>;
  /** With the commit that the index has for each. */
  readonly submodules: Map<string, string>;
}

/** A folder's place in its working tree. Outside git, the folder is its own top. */
export interface FolderPlace {
  readonly top: string;
  readonly folder: string;
  readonly isInGit: boolean;
}

export async function placeOfFolder(dir: string): Promise<FolderPlace> {
  const real = realpathSync(dir);
  const alone = { top: dir, folder: '', isInGit: false };
  // Git need not be installed for a folder that has nothing to do with it.
  for (let folder = real; !existsSync(path.join(folder, '.git')); folder = path.dirname(folder)) {
    if (folder === path.dirname(folder)) return alone;
  }
  try {
    const facts = await gitLine(dir, 'rev-parse', '--is-inside-work-tree', '--show-cdup', '--show-prefix');
    const [isInside, wayUp = '', ...prefix] = (facts ?? '').split('\n');
    if (isInside !== 'true') return alone;
    return { top: path.resolve(real, wayUp), folder: prefix.join('\n').replace(/\/$/, ''), isInGit: true };
  } catch (error) {
    if (error instanceof InputError && error.code === 'not-a-repository') return alone;
    throw error;
  }
}

/** The working tree below a folder. No link is followed. A folder that git ignores is listed whole. */
export async function listFolder({ top, folder, isInGit }: FolderPlace): Promise<Listing> {
  const dir = path.join(top, folder);
  // Git does not call a folder ignored if it tracks a file in it.
  const usesGit = isInGit && (folder === '' || (await gitLine(dir, 'check-ignore', '--quiet', '.')) === undefined);
  const locate = (name: string): Buffer => locationOf(top, name);
  return usesGit ? listWithGit(dir, locate) : walk(Buffer.from(prefixOf(folder)).toString('latin1'), locate);
}

/** The path on disk of a name that is given as Latin-1. */
export function locationOf(top: string, name: string): Buffer {
  return Buffer.concat([Buffer.from(top + path.sep), Buffer.from(name, 'latin1')]);
}

/** For many small files, synchronous calls are several times faster than the thread pool. */
export function contentOf(top: string, { name, stats }: DiskEntry): Buffer {
  const location = locationOf(top, name);
  return stats.isSymbolicLink() ? readlinkSync(location, 'buffer') : readFileSync(location);
}

function walk(start: string, locate: (name: string) => Buffer): Listing {
  const onDisk = new Map<string, DiskEntry>();
  const folders = [start];
  for (const folder of folders) {
    for (const name of readdirSync(locate(folder), 'latin1')) {
      if (NEVER_WALKED.has(name)) continue;
      const stats = lstatSync(locate(folder + name), { throwIfNoEntry: false });
      if (stats?.isDirectory()) folders.push(`${folder}${name}/`);
      else if (isFileOrLink(stats))
        onDisk.set(decodedName(folder + name), { name: folder + name, stats, isLink: stats.isSymbolicLink() });
      if (onDisk.size + folders.length > MAX_ENTRIES) throw tooManyEntries();
    }
  }
  return { onDisk, inIndexOnly: new Map(), submodules: new Map() };
}

async function listWithGit(dir: string, locate: (name: string) => Buffer): Promise<Listing> {
  const [records, symlinks] = await Promise.all([
    gitRecords(dir, 'ls-files', '-z', '-t', '--stage', '--full-name', '--others', '--exclude-standard'),
    gitLine(dir, 'config', '--bool', 'core.symlinks'),
  ]);
  if (records.length > MAX_ENTRIES) throw tooManyEntries();
  const statOf = linkFreeStat(locate);
  const listing: Listing = { onDisk: new Map(), inIndexOnly: new Map(), submodules: new Map() };
  for (const record of records) {
    const [, tag, mode, id = '', name = ''] = /^(?:\? |(.) (\d+) (\w+) \d\t)(.*)$/s.exec(record) ?? [];
    const stats = statOf(name);
    if (isFileOrLink(stats)) {
      // Where there are no links, git checks one out as a file that holds its target.
      const isLink = stats.isSymbolicLink() || (mode === LINK_MODE && symlinks === 'false');
      listing.onDisk.set(decodedName(name), { name, stats, isLink, isTracked: mode !== undefined });
    } else if (mode === SUBMODULE_MODE) {
      if (stats !== undefined || tag === 'S') listing.submodules.set(decodedName(name), id);
    } else if (tag === 'S') listing.inIndexOnly.set(decodedName(name), { id, isLink: mode === LINK_MODE });
  }
  return listing;
}

/** Git still lists the files of a folder that has since become a link, and `lstat` alone would go through that. */
export function linkFreeStat(locate: (name: string) => Buffer): (name: string) => Stats | undefined {
  const folders = new Map([['.', true]]);
  const statOf = (name: string): Stats | undefined =>
    remembered(folders, path.posix.dirname(name), (folder) => statOf(folder)?.isDirectory() ?? false)
      ? lstatSync(locate(name), { throwIfNoEntry: false })
      : undefined;
  return statOf;
}

export function isFileOrLink(stats: Stats | undefined): stats is Stats {
  return stats !== undefined && (stats.isFile() || stats.isSymbolicLink());
}
