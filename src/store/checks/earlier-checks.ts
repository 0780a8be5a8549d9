import type { Prisma } from '../generated/client.ts';
import type { Store } from '../store.ts';
import { type StoredCheck, withJobAndProject } from './checks.ts';

/** On each branch. A longer run of broken commits is not looked past. */
const MOST_CHECKS = 50;

/**
 * The checks that lead up to one, newest first: those on its own branch, and then those on the default branch. For a
 * check with a base they start at the check of that base, even if that could not run. There are none if it had none.
 */
export async function checksLeadingTo({ prisma }: Store, check: StoredCheck): Promise<StoredCheck[]> {
  const { projectId, baseBlob, baseCommit } = check;
  const newest = (take: number, where: Prisma.CheckWhereInput): Promise<StoredCheck[]> =>
    prisma.check.findMany({
      where: { projectId, verdict: { not: null }, trigger: { not: 'comparison' }, ...where },
      orderBy: { id: 'desc' },
      take,
      include: withJobAndProject,
    });
  const ofBase = {
    ...(baseCommit === null ? { headBlob: baseBlob } : { commit: baseCommit }),
    fromFork: false,
    id: { lt: check.id },
  };
  const start =
    baseBlob === null ? check : ((await newest(1, ofBase))[0] ?? (await newest(1, { ...ofBase, verdict: null }))[0]);
  if (start === undefined) return [];

  const { branch, fromFork } = start;
  const own = await newest(MOST_CHECKS, { branch, fromFork, id: { lt: start.id } });
  const first = own.at(-1) ?? start;
  const inherited = start.onDefaultBranch
    ? []
    : await newest(MOST_CHECKS, { onDefaultBranch: true, id: { lt: first.id } });
  return [...(start === check ? [] : [start]), ...own, ...inherited];
}
