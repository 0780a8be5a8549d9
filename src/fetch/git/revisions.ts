import { InputError } from '../../support/errors.ts';
import { type GitPlace, gitLine } from './command.ts';

export const FETCH_HISTORY =
  'This clone is shallow: run "git fetch --unshallow", or set "fetch-depth: 0" in GitHub Actions or "GIT_DEPTH: 0" in GitLab CI.';

const MOST_LISTED_COMMITS = 10_000;

/** The commit that a change is to be merged into. */
export interface Target {
  readonly tip: string;
  /** Where the change parted from it. That is the tip itself unless the target has moved on. */
  readonly mergeBase: string;
}

/** The target that `--base` names, for the working tree. */
export async function findTarget(dir: string, base: string): Promise<Target> {
  const [tip, parents] = await Promise.all([findBranchOrCommit(dir, base), parentsOfNextCommit(dir)]);
  if (tip === undefined) throw await unknownRevision(dir, base);
  return { tip, mergeBase: await commonAncestor(dir, [tip, ...parents], `"${base}" and HEAD`) };
}

/** HEAD, and during a merge the commit that is being merged. */
export async function parentsOfNextCommit(dir: string): Promise<[head: string, ...others: string[]]> {
  const [head, merging] = await Promise.all([commitOf(dir, 'HEAD'), findCommit(dir, 'MERGE_HEAD')]);
  return merging === undefined ? [head] : [head, merging];
}

/** The id of the commit where two revisions part. */
export async function mergeBase(gitDir: string, base: string, head: string): Promise<string> {
  const ids = [await commitOf(gitDir, base), await commitOf(gitDir, head)];
  return commonAncestor(gitDir, ids, `"${base}" and "${head}"`);
}

async function commonAncestor(gitDir: string, ids: readonly string[], names: string): Promise<string> {
  const ancestor = await gitLine(gitDir, 'merge-base', ...ids);
  if (ancestor !== undefined) return ancestor;
  const advice = (await isShallow(gitDir)) ? FETCH_HISTORY : 'Choose a base that this branch started from.';
  throw new InputError('no-merge-base', `${names} have no commit in common. ${advice}`);
}

/** A remote's branch stands in for a local one that is missing, as in CI, or that is merely behind it. */
export async function findBranchOrCommit(gitDir: string, revision: string): Promise<string | undefined> {
  const [local, remote] = await Promise.all([findCommit(gitDir, revision), findRemoteBranch(gitDir, revision)]);
  if (local === undefined) return findCommit(gitDir, `origin/${revision}`);
  if (remote === undefined || remote === local) return local;
  return (await hasInHistory(gitDir, remote, local)) ? remote : local;
}

/** Both are ids of commits that the repository has. A commit is in its own history. */
export async function hasInHistory(gitDir: string, commit: string, earlier: string): Promise<boolean> {
  return (await gitLine(gitDir, 'merge-base', '--is-ancestor', earlier, commit)) !== undefined;
}

/** The newest of the commits that are in the history of `commit`, and not in that of `base`. Both are ids. */
export async function commitsSince(gitDir: string, base: string, commit: string): Promise<string[]> {
  const ids = await gitLine(gitDir, 'rev-list', `--max-count=${MOST_LISTED_COMMITS}`, commit, `^${base}`);
  return ids ? ids.split('\n') : [];
}

/** The branch of the same name on the remote that a local branch follows, or else on origin. */
async function findRemoteBranch(gitDir: string, branch: string): Promise<string | undefined> {
  if (branch === 'HEAD' || !/^\w[\w./-]*$/.test(branch)) return undefined;
  const remote = (await gitLine(gitDir, 'config', `branch.${branch}.remote`)) ?? 'origin';
  return findCommit(gitDir, `refs/remotes/${remote}/${branch}`);
}

/** The only place where a revision reaches git. Every other command is given the id that this returns. */
export async function findCommit(gitDir: GitPlace, revision: string): Promise<string | undefined> {
  if (/^[-^./]|\0/.test(revision)) return undefined;
  return gitLine(gitDir, 'rev-parse', '--verify', '--quiet', `${revision}^{commit}`);
}

export async function commitOf(gitDir: string, revision: string): Promise<string> {
  const id = await findCommit(gitDir, revision);
  if (id !== undefined) return id;
  const advice = revision === 'HEAD' ? 'Make a first commit on this branch.' : 'Fetch it first.';
  throw new InputError('unknown-revision', `"${revision}" names no commit in the repository. ${advice}`);
}

async function unknownRevision(gitDir: string, base: string): Promise<InputError> {
  if (/^0{40,64}$/.test(base)) {
    const cause = "A base of zeros is how a forge says that this is a branch's first push";
    return new InputError('unknown-base', `${cause}. Give another --base, or --no-base to compare nothing.`);
  }
  const branch = base.replace(/^origin\//, '');
  const advice = [
    /^\w[\w./-]*$/.test(branch)
      ? `If it is a branch, run "git fetch origin ${branch}:refs/remotes/origin/${branch}".`
      : 'Check its spelling.',
    ...((await isShallow(gitDir)) ? [FETCH_HISTORY] : []),
  ];
  return new InputError('unknown-base', `"${base}" is neither a folder nor a git revision. ${advice.join(' ')}`);
}

export async function isShallow(gitDir: string): Promise<boolean> {
  return (await gitLine(gitDir, 'rev-parse', '--is-shallow-repository')) === 'true';
}
