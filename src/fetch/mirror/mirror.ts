import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Bundle } from '../../support/bundle.ts';
import { InputError } from '../../support/errors.ts';
import { type CommitOptions, mergeBase, readCommit } from '../git/commits.ts';
import { type Access, isolatedGit, MirrorError } from './command.ts';
import { checkedCloneUrl, isBranchName, isCommitId, isFullRef } from './names.ts';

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

/** The part of a forge's event that says what to compare. */
export interface Revision {
  readonly kind: 'push' | 'pull-request';
  readonly commit: string;
  readonly fetchRef: string;
  readonly baseBranch?: string;
  readonly previousCommit?: string;
}

export interface Sides {
  readonly head: Bundle;
  /** Absent when nothing came before, as for a repository's first push. */
  readonly base: Bundle | undefined;
  readonly baseCommit: string | undefined;
}

/**
 * Fetches a commit and its base, and reads both without a checkout.
 * Throws `MirrorError` for what cannot be fetched, and `InputError` for what cannot be read or compared.
 */
export async function fetchSides(
  settings: MirrorSettings,
  revision: Revision,
  options?: CommitOptions,
): Promise<Sides> {
  checkRevision(revision);
  const mirror = await openMirror(settings, revision.commit.length === SHA1_LENGTH ? 'sha1' : 'sha256');
  await mirror.fetch(revision.commit, revision.fetchRef);
  const baseCommit = await findBase(mirror, revision);
  const [head, base] = await Promise.all([
    readCommit(mirror.gitDir, revision.commit, options),
    baseCommit === undefined ? undefined : readCommit(mirror.gitDir, baseCommit, options),
  ]);
  return { head, base, baseCommit };
}

/** Where the ref of a fetched commit is now, if commits have been added on top of it. */
export async function findLaterTip(
  settings: MirrorSettings,
  { commit, fetchRef }: Revision,
): Promise<string | undefined> {
  const mirror = await openMirror(settings, commit.length === SHA1_LENGTH ? 'sha1' : 'sha256');
  const tip = await mirror.fetchTip(fetchRef);
  if (tip === undefined || tip === commit) return undefined;
  return (await mergeBase(mirror.gitDir, tip, commit).catch(unlessUnrelated)) === commit ? tip : undefined;
}

function checkRevision({ commit, fetchRef, baseBranch, previousCommit = commit }: Revision): void {
  const named = isFullRef(fetchRef) && (baseBranch === undefined || isBranchName(baseBranch));
  if (named && isCommitId(commit) && isCommitId(previousCommit)) return;
  throw new InputError('unknown-revision', 'Only full commit ids and valid refs can be fetched.');
}

function findBase(mirror: Mirror, revision: Revision): Promise<string | undefined> {
  return revision.kind === 'push' ? baseOfPush(mirror, revision) : baseOfPullRequest(mirror, revision);
}

async function baseOfPullRequest(mirror: Mirror, { commit, baseBranch, previousCommit }: Revision): Promise<string> {
  const tip = baseBranch === undefined ? undefined : await mirror.fetchTip(`refs/heads/${baseBranch}`);
  const ancestor = tip === undefined ? undefined : await mergeBase(mirror.gitDir, tip, commit);
  // Once the pull request is merged or its target deleted, only the target's earlier tip shows what it changed.
  if (previousCommit !== undefined && (ancestor === undefined || ancestor === commit)) {
    await mirror.fetch(previousCommit);
    return mergeBase(mirror.gitDir, previousCommit, commit);
  }
  if (ancestor === undefined)
    throw new MirrorError('branch-gone', "The pull request's target branch no longer exists.");
  return ancestor;
}

async function baseOfPush(
  mirror: Mirror,
  { commit, baseBranch, previousCommit }: Revision,
): Promise<string | undefined> {
  const branchedOff = async (ref: string): Promise<string | undefined> => {
    const tip = await mirror.fetchTip(ref);
    return tip && mergeBase(mirror.gitDir, tip, commit).catch(unlessUnrelated);
  };
  const ancestor = baseBranch === undefined ? undefined : await branchedOff(`refs/heads/${baseBranch}`);
  if (ancestor !== undefined && ancestor !== commit) return ancestor;
  if (previousCommit !== undefined) {
    // Not a merge base: whatever follows the branch goes from the old commit to the new, even on a forced push.
    await mirror.fetch(previousCommit);
    return previousCommit;
  }
  if (baseBranch !== undefined) return ancestor;
  // A new branch, and the event names no default branch. If that holds the commit, this was its first push.
  const fromDefault = await branchedOff('HEAD');
  return fromDefault === commit ? undefined : fromDefault;
}

function unlessUnrelated(error: unknown): undefined {
  if (error instanceof InputError && error.code === 'no-merge-base') return undefined;
  throw error;
}

async function openMirror(settings: MirrorSettings, objectFormat: 'sha1' | 'sha256'): Promise<Mirror> {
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
class Mirror {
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
