import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { gitLine } from '../../../fetch/git/command.ts';
import { commitOf, FETCH_HISTORY, findCommit, hasInHistory, isShallow } from '../../../fetch/git/revisions.ts';
import { placeOfFolder } from '../../../fetch/local/listing.ts';
import { printable } from '../../../reports/terminal.ts';
import { InputError } from '../../../support/errors.ts';
import { printAside } from '../../output.ts';
import type { JobChange } from './job.ts';

interface Base {
  readonly commit: string;
  readonly description: string;
}

/**
 * The id of the commit that the job's pull request is to be compared with, or undefined if the folder is no part of the
 * job's repository. Where it is and the base cannot be had, this throws, since a check with no base would pass.
 */
export async function baseOfJob(dir: string, change: JobChange): Promise<string | undefined> {
  const { top, folder, isInGit } = await placeOfFolder(dir);
  if (!isInGit) {
    if (pathInWorkspace(dir, change) === undefined) return undefined;
    throw noBase(`"${dir}" is not in a git repository. Is git installed before the job checks it out?`);
  }
  if (!(await isRepositoryOfJob(top, change))) return undefined;
  // Files that the job has built there are in no commit, and would all seem new.
  if (folder !== '' && !(await gitLine(dir, 'ls-tree', '--name-only', 'HEAD'))) return undefined;

  const { commit, description } = await findBase(top, change);
  printAside(`Comparing with ${commit.slice(0, 12)}, ${printable(description)}.\n`);
  return commit;
}

async function isRepositoryOfJob(top: string, change: JobChange): Promise<boolean> {
  const { head, merged, mergedOnto, recordedBase, workspace } = change;
  for (const id of [merged, head, mergedOnto, recordedBase]) if (await inClone(top, id)) return true;
  const place = pathInWorkspace(top, change);
  // A job may clone other repositories below its workspace.
  if (head ?? merged) return place === '';
  return !workspace || place !== undefined;
}

function pathInWorkspace(dir: string, { workspace }: JobChange): string | undefined {
  if (!workspace || !existsSync(workspace)) return undefined;
  const relative = path.relative(realpathSync(workspace), realpathSync(dir));
  return relative.split(path.sep)[0] === '..' || path.isAbsolute(relative) ? undefined : relative;
}

async function findBase(top: string, change: JobChange): Promise<Base> {
  const { head, merged, mergedOnto } = change;
  const checkedOut = await commitOf(top, 'HEAD');
  const isCheckedOut = async (id: string | undefined): Promise<boolean> => {
    const commit = await inClone(top, id);
    return commit !== undefined && hasInHistory(top, checkedOut, commit);
  };

  const hasMerge = await isCheckedOut(merged);
  const own = head ?? (mergedOnto && merged);
  // As in the default checkout of `pull_request_target`, where the target would be compared with itself.
  if (own !== undefined && !hasMerge && !(await isCheckedOut(own)))
    throw noBase(`HEAD does not hold its commit ${own}. Check that commit out.`);

  const onto = (hasMerge ? await firstParentOfTrialMerge(top, change) : undefined) ?? mergedOnto;
  if (onto === undefined) return targetOf(top, checkedOut, change);
  if ((await inClone(top, onto)) === undefined) throw await notFetched(top, onto);
  return { commit: onto, description: 'which the forge merged this change into' };
}

/** A merge queue or train that squashes or rebases makes no such merge. */
async function firstParentOfTrialMerge(
  top: string,
  { head, merged = '', mergedOnto }: JobChange,
): Promise<string | undefined> {
  // Unlike a log, the object names the parents that a shallow clone has cut off.
  const [header = ''] = ((await gitLine(top, 'cat-file', 'commit', merged)) ?? '').split('\n\n');
  const [first, second] = header.match(/(?<=^parent )\w+$/gm) ?? [];
  const isTrialMerge = second !== undefined && merged !== head && (mergedOnto === undefined || second === head);
  return isTrialMerge ? first : undefined;
}

/** For a checkout of the pull request's own commit. The check then makes the merge. */
async function targetOf(top: string, checkedOut: string, { targetBranch, recordedBase }: JobChange): Promise<Base> {
  const tip =
    targetBranch &&
    ((await findCommit(top, `refs/remotes/origin/${targetBranch}`)) ??
      (await findCommit(top, `refs/heads/${targetBranch}`)));
  const recorded = await inClone(top, recordedBase);
  if (tip) {
    // A runner that reuses a shallow clone keeps the branches of earlier jobs, without fetching them again.
    const isStale = recorded && (await isShallow(top)) && !(await hasInHistory(top, tip, recorded));
    // It is merged already, the branch is a fork's namesake of the target, or the job has checked out the target.
    const holdsChange = await hasInHistory(top, tip, checkedOut);
    if (holdsChange && recordedBase === undefined)
      throw noBase(`${targetBranch} holds HEAD already, so no change would be seen. Check the change's commit out.`);
    if (!isStale && !holdsChange) return { commit: tip, description: `the tip of ${targetBranch}` };
  }
  if (recorded === undefined) throw await notFetched(top, tip || !targetBranch ? recordedBase : targetBranch);
  return {
    commit: recorded,
    description:
      "the base that the forge recorded. The clone lacks the target's tip, so XRs added since are not checked",
  };
}

async function inClone(top: string, id: string | undefined): Promise<string | undefined> {
  return id === undefined ? undefined : findCommit(top, id);
}

async function notFetched(top: string, base: string | undefined): Promise<InputError> {
  if (base === undefined) return noBase("the job's variables name no base.");
  return noBase(`the clone lacks its base, ${base}. ${(await isShallow(top)) ? FETCH_HISTORY : 'Fetch it first.'}`);
}

function noBase(problem: string): InputError {
  return new InputError(
    'unknown-base',
    `this job is for a pull request, but ${problem} Or give --base, or --no-base to compare nothing.`,
  );
}
