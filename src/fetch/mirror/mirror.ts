import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { type Access, isolatedGit, MirrorError } from './command.ts';
import { checkedCloneUrl, isCommitId } from './names.ts';

const SHA1_LENGTH = 40;

export interface MirrorSettings {
  /** May be shared by any number of processes, and emptied while none is fetching. */
  readonly cacheDir: string;
  /** Projects share no objects, so none can read what another's token fetched. */
  readonly project: string;
  readonly cloneUrl: string;
  readonly token: string;
  /** For each git command. */
  readonly timeoutMs?: number;
}

/** Opens the mirror that can hold a commit, whose id shows the repository's hash function. */
export async function openMirror(settings: MirrorSettings, commit: string): Promise<Mirror> {
  const objectFormat = commit.length === SHA1_LENGTH ? 'sha1' : 'sha256';
  const { cacheDir, project, cloneUrl, token, timeoutMs = 300_000 } = settings;
  const access = { url: checkedCloneUrl(cloneUrl), token: token.trim(), timeoutMs };
  const gitDir = path.resolve(cacheDir, `${digestOf(JSON.stringify([project, cloneUrl, objectFormat]))}.git`);
  if (!existsSync(gitDir)) {
    // Made aside and then renamed, so that no other process sees half a repository.
    await mkdir(cacheDir, { recursive: true });
    const draft = await mkdtemp(`${gitDir}-`);
    try {
      await isolatedGit(draft, access, ['init', '--quiet', '--bare', '--template=', `--object-format=${objectFormat}`]);
      await rename(draft, gitDir);
    } catch (error) {
      await rm(draft, { recursive: true, force: true });
      if (!existsSync(gitDir)) throw error;
    }
  }
  return new Mirror(gitDir, access);
}

/**
 * A bare repository with the whole history of what it has fetched.
 * It needs no lock: git adds objects atomically, and commits are fetched and read by id, never by a local ref.
 */
export class Mirror {
  readonly gitDir: string;
  readonly #access: Access;

  constructor(gitDir: string, access: Access) {
    this.gitDir = gitDir;
    this.#access = access;
  }

  /** Fetches the commit that a remote ref is at, and returns its id if there is one. */
  async fetchTip(ref: string): Promise<string | undefined> {
    const scope = ref.startsWith('refs/heads/') ? ['--heads'] : [];
    const listing = await this.#git('ls-remote', ...scope, '--', this.#access.url.href, ref);
    const tip = listing
      .split('\n')
      .find((line) => line.endsWith(`\t${ref}`))
      ?.split('\t')[0];
    if (tip === undefined || !isCommitId(tip)) return undefined;
    await this.fetch(tip, ref);
    return tip;
  }

  async fetch(commit: string, ref?: string): Promise<void> {
    // A server that speaks only the old protocol gives out no commit by id, unless it is the tip of a ref.
    const fetched =
      (await this.#tryFetch(commit)) ||
      (ref !== undefined && (await this.#tryFetch(ref)) && (await this.#tryFetch(commit)));
    if (!fetched) {
      const cause = 'A forced push or a deleted branch has probably removed it.';
      throw new MirrorError('commit-gone', `Commit ${commit} is not in ${this.#access.url.href}. ${cause}`);
    }
    // A ref only spares the next fetch this history, so losing the race to write it does no harm.
    // Its name is a digest because the branches `a` and `a/b` may follow each other.
    await this.#git('update-ref', `refs/fetched/${digestOf(ref ?? '')}`, commit).catch(() => {});
  }

  async #tryFetch(source: string): Promise<boolean> {
    try {
      await this.#git('fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--', this.#access.url.href, source);
      return true;
    } catch (error) {
      if (error instanceof MirrorError && error.code === 'commit-gone') return false;
      throw error;
    }
  }

  #git(...args: readonly string[]): Promise<string> {
    return isolatedGit(this.gitDir, this.#access, args);
  }
}

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}
