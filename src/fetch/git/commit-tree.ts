import { InputError } from '../../support/errors.ts';
import { remembered } from '../../support/remembered.ts';
import { decodedName, type FileTree, prefixOf, type TreeEntry } from '../files/tree.ts';
import { LINK_MODE, readBlobs, SUBMODULE_MODE } from './blobs.ts';
import { type GitPlace, git, gitRecords } from './command.ts';
import { standInForSubmodule } from './make-library.ts';

/** Git would refuse to check these out, but a commit can hold them. */
const UNSAFE_PATH = /(^|\/)(\.{0,2}|\.git)(\/|$)/;

export interface Submodule {
  readonly path: string;
  readonly commit: string;
  /** From .gitmodules, if that has an entry for the path. */
  readonly name?: string;
  readonly url?: string;
}

export interface CommitTreeOptions {
  readonly openSubmodule?: (submodule: Submodule) => Promise<FileTree | undefined>;
  /** Blobs by id. Trees that share it read their common files once. */
  readonly blobs?: Map<string, Buffer>;
  /** Is given the ids of blobs before they are read, so that those that are not at hand can be fetched together. */
  readonly beforeReading?: (ids: readonly string[]) => Promise<void>;
}

/** The files of a commit or tree, given by its id. The repository may be bare. */
export function commitTree(place: GitPlace, id: string, options: CommitTreeOptions = {}): FileTree {
  const { openSubmodule, blobs, beforeReading } = options;
  const blobIds = new Map<string, string>();
  const listings = new Map<string, Promise<Map<string, TreeEntry>>>();

  const list = async (folder: string): Promise<Map<string, TreeEntry>> => {
    const scope = folder === '' ? [] : [prefixOf(folder)];
    const records = await gitRecords(place, '--literal-pathspecs', 'ls-tree', '-rz', '--full-tree', id, '--', ...scope);
    const entries = new Map<string, TreeEntry>();
    for (const record of records) {
      const tab = record.indexOf('\t');
      const [mode, , object = ''] = record.slice(0, tab).split(' ');
      const file = decodedName(record.slice(tab + 1));
      if (UNSAFE_PATH.test(file) || !file.startsWith(prefixOf(folder))) continue;
      blobIds.set(file, object);
      if (mode === SUBMODULE_MODE) entries.set(file, { kind: 'submodule', commit: object });
      else entries.set(file, { kind: mode === LINK_MODE ? 'link' : 'file' });
    }
    return entries;
  };
  return {
    list: (folder) => remembered(listings, folder, list),
    async read(paths, maxBytes) {
      const ids = new Map(paths.map((file) => [file, blobIds.get(file) ?? '']));
      await beforeReading?.([...ids.values()]);
      return readBlobs(place, ids, maxBytes, blobs);
    },
    async openSubmodule(path, commit) {
      const declared = await declarationOf(place, id, path);
      return (await openSubmodule?.({ path, commit, ...declared })) ?? standInForSubmodule(declared.url);
    },
  };
}

/** What the .gitmodules of a commit says of a path. A file that does not parse says nothing. */
export async function declarationOf(
  place: GitPlace,
  id: string,
  path: string,
): Promise<Pick<Submodule, 'name' | 'url'>> {
  const query = ['config', '-z', '--no-includes', '--blob', `${id}:.gitmodules`, '--get-regexp', '^submodule\\.'];
  const output = await git(place, query).catch((error: unknown) => {
    if (error instanceof InputError) return undefined;
    throw error;
  });
  const settings = new Map(
    [...(output?.toString() ?? '').matchAll(/([^\n\0]*)\n([^\0]*)\0/g)].map(([, key = '', value]) => [key, value]),
  );
  const key = [...settings].find(([name, value]) => name.endsWith('.path') && value === path)?.[0];
  const name = key?.slice('submodule.'.length, -'.path'.length);
  return name === undefined ? {} : { name, url: settings.get(`submodule.${name}.url`) };
}
