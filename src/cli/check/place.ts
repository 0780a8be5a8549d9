import { gitLine } from '../../fetch/git/command.ts';
import { placeOfFolder } from '../../fetch/local/listing.ts';
import { readBundles } from './bundles.ts';
import { placeOfJob } from './ci/job.ts';
import type { CheckFlags } from './flags.ts';

/** Where a check stands in a repository's history. */
export interface Place {
  readonly commit?: string;
  /** Within the repository. */
  readonly folder?: string;
  readonly branch?: string;
  readonly pullRequest?: number;
  readonly fromFork?: boolean;
}

/** From the flags, else from the CI job, else from git. */
export async function placeOf(dir: string, flags: CheckFlags, env: NodeJS.ProcessEnv): Promise<Place> {
  const { isInGit, folder } = await placeOfFolder(dir);
  const inGit = isInGit ? await placeInGit(dir) : {};
  const ofJob = placeOfJob(env);
  const number = flags.pullRequest ?? ofJob.pullRequest;
  if (number !== undefined && !/^[1-9]\d*$/.test(number)) throw new Error('--pull-request must be a number');
  return {
    commit: flags.commit ?? inGit.commit,
    folder: isInGit ? folder : undefined,
    branch: flags.branch ?? ofJob.branch ?? inGit.branch,
    pullRequest: number === undefined ? undefined : Number(number),
    fromFork: flags.fromFork || ofJob.fromFork,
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
