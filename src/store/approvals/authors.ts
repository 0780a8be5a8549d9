import type { Check } from '../generated/client.ts';
import type { Store } from '../store.ts';

/**
 * The forge's ids of those who opened or pushed the change that a check is of. An approval travels between the checks
 * of a commit and of its pull requests, so all of those count. Only the forge's events name authors.
 */
export async function authorsOfChange(
  { prisma }: Store,
  { projectId, commit, pullRequest }: Check,
): Promise<Set<string>> {
  const related = (
    commits: (string | null)[],
    pullRequests: (number | null)[],
  ): Promise<Pick<Check, 'commit' | 'pullRequest' | 'authors'>[]> =>
    prisma.check.findMany({
      where: {
        projectId,
        eventBlob: { not: null },
        OR: [
          { commit: { in: commits.filter((id) => id !== null) } },
          { pullRequest: { in: pullRequests.filter((number) => number !== null) } },
        ],
      },
      select: { commit: true, pullRequest: true, authors: true },
    });
  const ofCommit = await related([commit], []);
  // A pull request that an upload merely claims must not make its authors stand in for the unknown ones.
  if (ofCommit.length === 0) return new Set();
  const pullRequests = [pullRequest, ...ofCommit.map((check) => check.pullRequest)];
  const commits = [commit, ...(await related([], pullRequests)).map((check) => check.commit)];
  return new Set((await related(commits, pullRequests)).flatMap(({ authors }) => authors));
}

/** The forge's ids of those whom its events named for any of these commits. */
export async function authorsOfCommits(
  { prisma }: Store,
  projectId: string,
  commits: readonly string[],
): Promise<string[]> {
  if (commits.length === 0) return [];
  const where = { projectId, commit: { in: [...commits] }, eventBlob: { not: null } };
  return (await prisma.check.findMany({ where, select: { authors: true } })).flatMap(({ authors }) => authors);
}
