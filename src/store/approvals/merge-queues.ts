import { type StoredCheck, withJobAndProject } from '../checks/checks.ts';
import type { Check } from '../generated/client.ts';
import type { Store } from '../store.ts';

/** GitHub builds no more of a queue at once. */
const MOST_ENTRIES = 100;

/** The newest checks of the queue's commits that one is built on, nearest first, as far as they are not yet merged. */
export async function checksAhead({ prisma }: Store, check: Check): Promise<StoredCheck[]> {
  const { projectId, trigger } = check;
  const ahead: StoredCheck[] = [];
  for (let commit = check.baseCommit; trigger === 'merge-queue' && commit !== null && ahead.length < MOST_ENTRIES; ) {
    const where = { projectId, commit, eventBlob: { not: null } };
    const checks = await prisma.check.findMany({ where, orderBy: { id: 'desc' }, include: withJobAndProject });
    const entry = checks.find((one) => one.trigger === 'merge-queue');
    if (entry === undefined || checks.some((one) => one.onDefaultBranch)) break;
    ahead.push(entry);
    commit = entry.baseCommit;
  }
  return ahead;
}

/** The checks of the queue's commits that are built on one, directly or not, nearest first. */
export async function checksBehind({ prisma }: Store, check: Check): Promise<StoredCheck[]> {
  const { projectId, trigger } = check;
  const behind: StoredCheck[] = [];
  for (let last: Check[] = [check]; trigger === 'merge-queue' && last.length > 0 && behind.length < MOST_ENTRIES; ) {
    const where = { projectId, trigger, baseCommit: { in: last.flatMap(({ commit }) => commit ?? []) } };
    const next = await prisma.check.findMany({ where, include: withJobAndProject });
    behind.push(...next);
    last = next;
  }
  return behind;
}
