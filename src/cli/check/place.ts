import { gitLine } from '../../fetch/git/command.ts';
import { placeOfFolder } from '../../fetch/local/listing.ts';
import { readBundles } from './bundles.ts';
import type { CheckFlags } from './flags.ts';

/** Where a check stands in a repository's history. */
export interface Place {
  readonly commit?: string;
  readonly branch?: string;
  readonly pullRequest?: number;
  readonly fromFork?: boolean;
}

/** From the flags, else from the variables of GitHub Actions or GitLab CI, else from git. */
export async function placeOf(dir: string, flags: CheckFlags, env: NodeJS.ProcessEnv): Promise<Place> {
  const inGit = (await placeOfFolder(dir)).isInGit ? await placeInGit(dir) : {};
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
    branch: flags.branch ?? (branch || inGit.branch),
    pullRequest: number === undefined ? undefined : Number(number),
    fromFork: flags.fromFork || env.CI_MERGE_REQUEST_SOURCE_PROJECT_ID !== env.CI_MERGE_REQUEST_PROJECT_ID,
  };
}

async function placeInGit(dir: string): Promise<Place> {
  const head = await gitLine(dir, 'rev-parse', '--verify', '--quiet', 'HEAD');
  return {
    // Edited files are not that commit, and a later check must not take them for its base.
    commit: head !== undefined && !(await hasEdits(dir, head)) ? head : undefined,
    branch: await gitLine(dir, 'symbolic-ref', '--quiet', '--short', 'HEAD'),
  };
}

async function hasEdits(dir: string, commit: string): Promise<boolean> {
  const { head, base = head, notes } = await readBundles(dir, { base: commit });
  const [own, committed] = [notes?.head, notes?.base].map((side) =>
    (side?.gaps ?? [])
      .map(({ path, version }) => `${path} ${version}`)
      .sort()
      .join('\n'),
  );
  if (own !== committed) return true;
  // An empty file counts as none: the shell creates the one for the report before the command starts.
  return [...head.keys(), ...base.keys()].some((file) => (head.get(file) ?? '') !== (base.get(file) ?? ''));
}
