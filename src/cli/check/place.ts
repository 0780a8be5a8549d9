import { isFolder } from '../../fetch/folder.ts';
import { isInRepository } from '../../fetch/folder-listing.ts';
import { gitLine } from '../../fetch/git/command.ts';
import { branchPoint } from '../../fetch/git/commits.ts';
import { readBundles } from './bundles.ts';
import type { CheckFlags } from './flags.ts';

/** Where a check stands in a repository's history. */
export interface Place {
  readonly commit?: string;
  readonly baseCommit?: string;
  readonly branch?: string;
  readonly pullRequest?: number;
  readonly fromFork?: boolean;
}

/** From the flags, else from the variables of GitHub Actions or GitLab CI, else from git. */
export async function placeOf(dir: string, flags: CheckFlags, env: NodeJS.ProcessEnv): Promise<Place> {
  const inGit = (await isInRepository(dir)) ? await placeInGit(dir, flags.base) : {};
  const number =
    flags.pullRequest ?? env.CI_MERGE_REQUEST_IID ?? /^refs\/pull\/(\d+)\//.exec(env.GITHUB_REF ?? '')?.[1];
  if (number !== undefined && !/^[1-9]\d*$/.test(number)) throw new Error('--pull-request must be a number');
  const branch =
    env.GITHUB_HEAD_REF ||
    /^refs\/heads\/(.+)/.exec(env.GITHUB_REF ?? '')?.[1] ||
    env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME ||
    env.CI_COMMIT_BRANCH;
  return {
    commit: flags.commit ?? inGit.commit,
    baseCommit: flags.baseCommit ?? inGit.baseCommit,
    branch: flags.branch ?? (branch || inGit.branch),
    pullRequest: number === undefined ? undefined : Number(number),
    fromFork: flags.fromFork || env.CI_MERGE_REQUEST_SOURCE_PROJECT_ID !== env.CI_MERGE_REQUEST_PROJECT_ID,
  };
}

async function placeInGit(dir: string, base: string | undefined): Promise<Place> {
  const head = await gitLine(dir, 'rev-parse', '--verify', '--quiet', 'HEAD');
  return {
    // Edited files are not that commit, and a later check must not take them for its base.
    commit: head !== undefined && !(await hasEdits(dir, head)) ? head : undefined,
    baseCommit: base === undefined || isFolder(base) ? undefined : await branchPoint(dir, base),
    branch: await gitLine(dir, 'symbolic-ref', '--quiet', '--short', 'HEAD'),
  };
}

async function hasEdits(dir: string, commit: string): Promise<boolean> {
  const { head, base = head } = await readBundles(dir, commit);
  // An empty file counts as none: the shell creates the one for the report before the command starts.
  return [...head.keys(), ...base.keys()].some((file) => (head.get(file) ?? '') !== (base.get(file) ?? ''));
}
