import type { Gap } from '../../repository/reading-notes.ts';
import { groupBy } from '../../support/group-by.ts';
import { followLinks, type Listed } from './links.ts';
import { type FileTree, MAX_BYTES, MAX_ENTRIES, type TreeEntry, tooManyEntries, tooMuchToRead } from './tree.ts';

/** As on Linux. Only a crafted commit has a longer one. */
const MAX_LINK_BYTES = 4096;
const MAX_SUBMODULES = 100;

/** Everything that a folder leads to, through links and into submodules. */
export interface Reach {
  /** By path from the folder, with the file's real path from the top of the repository. */
  readonly files: ReadonlyMap<string, string>;
  readonly gaps: readonly Gap[];
  /** The real paths of the links and submodules that were looked at. */
  readonly junctions: readonly string[];
  /** Takes real paths. Throws if the files hold more than `maxBytes`. */
  read(paths: readonly string[], maxBytes: number): Promise<ReadonlyMap<string, Buffer>>;
}

/** `mayMatter` is given a submodule's path from the folder, and says whether to open it. */
export async function reach(tree: FileTree, folder: string, mayMatter: (path: string) => boolean): Promise<Reach> {
  const joined = new JoinedTrees();
  await joined.add({ tree, prefix: '' }, folder);
  let root = folder;
  let walk = followLinks({ ...joined.listed, root }, folder);
  const tried = new Set<string>();
  for (;;) {
    const closed = [...walk.submodules].filter(([shown]) => mayMatter(shown));
    const next = closed.find(([, submodule]) => !tried.has(submodule))?.[1];
    if (next !== undefined && tried.size < MAX_SUBMODULES) {
      tried.add(next);
      await joined.open(next);
    } else if (root !== '' && (walk.deadLinks.length > 0 || joined.listed.entries.size === 0)) {
      // The rest of a large repository is listed only when a link may lead there, or the folder may itself be one.
      root = '';
      await joined.add({ tree, prefix: '' }, root);
    } else {
      const missing = closed.map(([path, at]): Gap => ({ path, cause: 'submodule', version: joined.commitOf(at) }));
      return {
        files: walk.files,
        gaps: [...walk.deadLinks, ...missing],
        junctions: [...joined.listed.links.keys(), ...tried, ...(tried.size > 0 ? ['.gitmodules'] : [])],
        read: (paths, maxBytes) => joined.read(paths, maxBytes),
      };
    }
    walk = followLinks({ ...joined.listed, root }, folder);
  }
}

interface Mount {
  readonly tree: FileTree;
  readonly prefix: string;
}

/** A tree together with the submodules that have been opened in it. */
class JoinedTrees {
  readonly #entries = new Map<string, TreeEntry>();
  readonly #links = new Map<string, string>();
  readonly #mounts = new Map<string, Mount>();
  readonly listed: Omit<Listed, 'root'> = { entries: this.#entries, links: this.#links };

  async add(mount: Mount, folder: string): Promise<void> {
    const links: string[] = [];
    for (const [inner, entry] of await mount.tree.list(folder)) {
      const path = mount.prefix + inner;
      if (this.#mounts.has(path)) continue;
      this.#entries.set(path, entry);
      this.#mounts.set(path, mount);
      if (entry.kind === 'link') links.push(path);
    }
    if (this.#entries.size > MAX_ENTRIES) throw tooManyEntries();
    for (const [link, target] of await this.read(links, MAX_BYTES))
      this.#links.set(link, target.toString('utf8', 0, MAX_LINK_BYTES));
  }

  /** Puts a submodule's files in its place, if they are at hand. */
  async open(submodule: string): Promise<void> {
    const owner = this.#mounts.get(submodule);
    const tree = await owner?.tree.openSubmodule(submodule.slice(owner.prefix.length), this.commitOf(submodule));
    if (tree === undefined) return;
    this.#entries.delete(submodule);
    await this.add({ tree, prefix: `${submodule}/` }, '');
  }

  commitOf(submodule: string): string {
    const entry = this.#entries.get(submodule);
    return entry?.kind === 'submodule' ? entry.commit : '';
  }

  async read(paths: readonly string[], maxBytes: number): Promise<ReadonlyMap<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    let room = maxBytes;
    for (const [mount, own] of groupBy(paths, (path) => this.#mounts.get(path))) {
      if (mount === undefined) continue;
      const inner = own.map((path) => path.slice(mount.prefix.length));
      const read = room < 0 ? undefined : await mount.tree.read(inner, room);
      if (read === undefined) throw tooMuchToRead();
      for (const [path, content] of read) {
        contents.set(mount.prefix + path, content);
        room -= content.length;
      }
    }
    return contents;
  }
}
