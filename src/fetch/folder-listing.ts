import { existsSync, lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import path from 'node:path';
import { InputError } from '../support/errors.ts';
import { remembered } from '../support/remembered.ts';
import { decodedName, MAX_ENTRIES, tooManyEntries } from './files/tree.ts';
import { type BlobEntry, LINK_MODE, SUBMODULE_MODE } from './git/blobs.ts';
import { gitLine, gitRecords } from './git/command.ts';

const NEVER_WALKED = new Set(['.git', 'node_modules']);

export interface DiskEntry {
  readonly location: Buffer;
  readonly stats: Stats;
  readonly isLink: boolean;
}

export interface Listing {
  readonly onDisk: Map<string, DiskEntry>;
  /** What a sparse checkout leaves out, which is not thereby deleted. */
  readonly inIndexOnly: Map<string, BlobEntry>;
}

/** The working tree below a folder. No link is followed. */
export async function listFolder(dir: string): Promise<Listing> {
  const root = Buffer.from(path.join(dir, path.sep)).toString('latin1');
  const locate = (name: string): Buffer => Buffer.from(root + name, 'latin1');
  return (await isInRepository(dir)) && !(await isIgnored(dir)) ? listWithGit(dir, locate) : walk(locate);
}

export async function isInRepository(dir: string): Promise<boolean> {
  // Git need not be installed for a folder that has nothing to do with it.
  for (let folder = realpathSync(dir); !existsSync(path.join(folder, '.git')); folder = path.dirname(folder)) {
    if (folder === path.dirname(folder)) return false;
  }
  try {
    return (await gitLine(dir, 'rev-parse', '--is-inside-work-tree')) === 'true';
  } catch (error) {
    if (error instanceof InputError && error.code === 'not-a-repository') return false;
    throw error;
  }
}

/** Git does not call a folder ignored if it tracks a file in it. */
async function isIgnored(dir: string): Promise<boolean> {
  return (await gitLine(dir, 'check-ignore', '--quiet', '.')) !== undefined;
}

function walk(locate: (name: string) => Buffer): Listing {
  const onDisk = new Map<string, DiskEntry>();
  const folders = [''];
  for (const folder of folders) {
    for (const name of readdirSync(locate(folder), 'latin1')) {
      if (NEVER_WALKED.has(name)) continue;
      const location = locate(folder + name);
      const stats = lstatSync(location, { throwIfNoEntry: false });
      if (stats?.isDirectory()) folders.push(`${folder}${name}/`);
      else if (isFileOrLink(stats))
        onDisk.set(decodedName(folder + name), { location, stats, isLink: stats.isSymbolicLink() });
      if (onDisk.size + folders.length > MAX_ENTRIES) throw tooManyEntries();
    }
  }
  return { onDisk, inIndexOnly: new Map() };
}

async function listWithGit(dir: string, locate: (name: string) => Buffer): Promise<Listing> {
  const [records, symlinks] = await Promise.all([
    gitRecords(dir, 'ls-files', '-z', '-t', '--stage', '--others', '--exclude-standard'),
    gitLine(dir, 'config', '--bool', 'core.symlinks'),
  ]);
  if (records.length > MAX_ENTRIES) throw tooManyEntries();
  const statOf = linkFreeStat(locate);
  const listing: Listing = { onDisk: new Map(), inIndexOnly: new Map() };
  for (const record of records) {
    const [, tag, mode, id = '', name = ''] = /^(?:\? |(.) (\d+) (\w+) \d\t)(.*)$/s.exec(record) ?? [];
    if (mode === SUBMODULE_MODE) continue;
    const stats = statOf(name);
    if (isFileOrLink(stats)) {
      // Where there are no links, git checks one out as a file that holds its target.
      const isLink = stats.isSymbolicLink() || (mode === LINK_MODE && symlinks === 'false');
      listing.onDisk.set(decodedName(name), { location: locate(name), stats, isLink });
    } else if (tag === 'S') listing.inIndexOnly.set(decodedName(name), { id, isLink: mode === LINK_MODE });
  }
  return listing;
}

/** Git still lists the files of a folder that has since become a link, and `lstat` alone would go through that. */
function linkFreeStat(locate: (name: string) => Buffer): (name: string) => Stats | undefined {
  const folders = new Map([['.', true]]);
  const statOf = (name: string): Stats | undefined =>
    remembered(folders, path.posix.dirname(name), (folder) => statOf(folder)?.isDirectory() ?? false)
      ? lstatSync(locate(name), { throwIfNoEntry: false })
      : undefined;
  return statOf;
}

function isFileOrLink(stats: Stats | undefined): stats is Stats {
  return stats !== undefined && (stats.isFile() || stats.isSymbolicLink());
}
