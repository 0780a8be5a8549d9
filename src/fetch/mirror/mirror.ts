import { mkdir, rm } from 'node:fs/promises';
import type { FileTree } from '../files/tree.ts';
import { type GitPlace, git } from '../git/command.ts';
import { type CommitTreeOptions, commitTree } from '../git/commit-tree.ts';
import { type Access, fetchingPlace, isolatedGit, MirrorError } from './command.ts';
import { type LayerFile, type Layers, restoreLayers, saveLayers } from './layers.ts';
import { isCommitId } from './names.ts';

const FETCH = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--stdin'];
const SENDS_EVERY_FILE = /filtering not recognized by server/;

/**
 * A bare repository for one check, with the commits and folders of what it has fetched and only the files that are read.
 * It has no refs: commits are fetched and read by id.
 */
export class Mirror {
  readonly gitDir: string;
  readonly url: string;
  /** For commands that may look into files. */
  readonly place: GitPlace;
  readonly #access: Access;
  readonly #file: LayerFile;
  readonly #restored: Layers;
  /** The commits that this check has asked for, with the ref that each was on. */
  readonly #tips = new Map<string, string | undefined>();
  /** The blobs that this check has read, and whether each was at hand. */
  readonly #wasAtHand = new Map<string, boolean>();
  readonly #blobs = new Map<string, Buffer>();
  /** Whether the server leaves files out, and gives out single ones. Otherwise a kept part of it would be of no use. */
  #isPartial = true;
  /** Fetches take turns, so that the sides of a check do not both fetch the files that they share. */
  #turn: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  static async open(gitDir: string, objectFormat: string, access: Access, file: LayerFile): Promise<Mirror> {
    await mkdir(gitDir);
    await isolatedGit(gitDir, access, ['init', '--quiet', '--bare', '--template=', `--object-format=${objectFormat}`]);
    return new Mirror(gitDir, access, file, await restoreLayers(file, gitDir));
  }

  private constructor(gitDir: string, access: Access, file: LayerFile, restored: Layers) {
    this.gitDir = gitDir;
    this.url = access.url.href;
    this.place = fetchingPlace(gitDir, access);
    this.#access = access;
    this.#file = file;
    this.#restored = restored;
  }

  /** Fetches the commit that a remote ref is at, and returns its id if there is one. */
  async fetchTip(ref: string): Promise<string | undefined> {
    const scope = ref.startsWith('refs/heads/') ? ['--heads'] : [];
    const { stdout } = await isolatedGit(this.gitDir, this.#access, ['ls-remote', ...scope, '--', 'origin', ref]);
    const tip = stdout
      .split('\n')
      .find((line) => line.endsWith(`\t${ref}`))
      ?.split('\t')[0];
    if (tip === undefined || !isCommitId(tip)) return undefined;
    await this.fetch(tip, ref);
    return tip;
  }

  fetch(commit: string, ref?: string): Promise<void> {
    return this.#inTurn(async () => {
      const held = [...this.#restored.tips, ...this.#tips.keys()];
      const common = held.map((tip) => `--negotiation-tip=${tip}`);
      const fetch = (source: string): Promise<boolean> => this.#tryFetch([source], [...FETCH, ...common]);
      // A server that speaks only the old protocol gives out no commit by id, unless it is the tip of a ref.
      const isFetched =
        held.includes(commit) ||
        (await fetch(commit)) ||
        (ref !== undefined && (await fetch(ref)) && (await fetch(commit)));
      if (!isFetched) throw this.#gone(`Commit ${commit}`);
      this.#tips.set(commit, ref);
    });
  }

  /** The files of a fetched commit, or of a merge of two. */
  tree(id: string, openSubmodule: CommitTreeOptions['openSubmodule']): FileTree {
    const beforeReading = (ids: readonly string[]): Promise<void> => this.#inTurn(() => this.#fetchBlobs(ids));
    return commitTree(this.place, id, { openSubmodule, blobs: this.#blobs, beforeReading });
  }

  /** Stores what the next check can start from. */
  async keep(): Promise<void> {
    if (!this.#isPartial) return rm(this.#file.path, { force: true });
    if (this.#tips.size === 0) return;
    const blobs = [...this.#wasAtHand.keys()];
    const used = { tips: [...this.#tips.keys()], blobs, newBlobs: blobs.filter((id) => !this.#wasAtHand.get(id)) };
    await saveLayers(this.#file, this.#offline(), this.#restored, used);
  }

  /** Waits for the fetch that is under way, and refuses any later one, which would write to the folder again. */
  async close(): Promise<void> {
    await this.#inTurn(async () => {
      this.#isClosed = true;
    });
  }

  async #fetchBlobs(ids: readonly string[]): Promise<void> {
    const unread = [...new Set(ids)].filter((id) => !this.#wasAtHand.has(id));
    const missing = await this.#missing(unread);
    if (
      missing.size > 0 &&
      !(await this.#tryFetch([...missing], ['-c', 'fetch.negotiationAlgorithm=noop', ...FETCH]))
    ) {
      this.#isPartial = false;
      for (const [commit, ref] of this.#tips) {
        const again = [...FETCH, '--refetch', '--no-filter'];
        if (!(await this.#tryFetch([commit], again)) && ref !== undefined) await this.#tryFetch([ref], again);
      }
      if ((await this.#missing(unread)).size > 0) throw this.#gone('A file of the compared commits');
    }
    for (const id of unread) this.#wasAtHand.set(id, !missing.has(id));
  }

  async #missing(ids: readonly string[]): Promise<Set<string>> {
    if (ids.length === 0) return new Set();
    const listing = await git(this.#offline(), ['cat-file', '--batch-check', '--buffer'], { input: ids.join('\n') });
    return new Set(listing?.toString().match(/^\w+(?= missing$)/gm));
  }

  async #tryFetch(sources: readonly string[], command: readonly string[]): Promise<boolean> {
    try {
      const { stderr } = await isolatedGit(this.gitDir, this.#access, [...command, 'origin'], sources.join('\n'));
      if (SENDS_EVERY_FILE.test(stderr)) this.#isPartial = false;
      return true;
    } catch (error) {
      if (error instanceof MirrorError && error.code === 'commit-gone') return false;
      throw error;
    }
  }

  #inTurn(action: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(() => (this.#isClosed ? Promise.reject(new Error('the mirror is closed')) : action()));
    this.#turn = done.catch(() => {});
    return done;
  }

  /** Here git does not know the server, so it fetches nothing. */
  #offline(): Exclude<GitPlace, string> {
    return { dir: this.gitDir, env: { GIT_DIR: this.gitDir } };
  }

  #gone(what: string): MirrorError {
    const cause = 'A forced push or a deleted branch has probably removed it.';
    return new MirrorError('commit-gone', `${what} is not in ${this.url}. ${cause}`);
  }
}
