import type { Transaction } from '../database/database.ts';
import type { Check, JobStatus } from '../generated/client.ts';
import { newIdentity } from '../ids.ts';
import { type JobRef, wakeJob } from '../queue/jobs.ts';
import type { Store } from '../store.ts';

export const CASES_PER_SLICE = 100;

/** Starts the outcomes of a slice. Raise it whenever their shape, or the way in which cases are found, changes. */
const OUTCOMES_FORMAT = 'outcomes 3\n';

export async function addSlices(transaction: Transaction, check: Check, total: number): Promise<JobRef[]> {
  const kind = 'slice';
  const identities = Array.from({ length: Math.ceil(total / CASES_PER_SLICE) }, newIdentity);
  await transaction.job.createMany({
    data: identities.map((identity) => ({ ...identity, kind, projectId: check.projectId, parentId: check.id })),
  });
  await transaction.slice.createMany({
    data: identities.map(({ id }, index) => ({ id, first: index * CASES_PER_SLICE })),
  });
  await transaction.check.updateMany({ where: { id: check.id }, data: { casesTotal: total } });
  return identities.map(({ id }) => ({ id, kind, projectId: check.projectId }));
}

/** Undefined once its check has ended. */
export async function findSlice(
  { prisma }: Store,
  id: string,
): Promise<{ first: number; checkId: string } | undefined> {
  const slice = await prisma.slice.findUnique({ where: { id }, include: { job: true } });
  return slice?.job.parentId ? { first: slice.first, checkId: slice.job.parentId } : undefined;
}

/** Wakes the check if this was its last slice. `outcomes` is JSON text. */
export async function saveSlice(
  { cipher }: Store,
  transaction: Transaction,
  slice: { readonly id: string; readonly checkId: string; readonly count: number; readonly outcomes: string },
): Promise<JobRef[]> {
  const { id, checkId, count, outcomes } = slice;
  await transaction.slice.updateMany({
    where: { id },
    data: { sealedOutcomes: cipher.seal(id, OUTCOMES_FORMAT + outcomes) },
  });
  const { casesDone, casesTotal } = await transaction.check.update({
    where: { id: checkId },
    data: { casesDone: { increment: count } },
  });
  return casesDone === casesTotal ? wakeJob(transaction, checkId) : [];
}

export function sliceJobsOf(
  { prisma }: Store,
  checkId: string,
): Promise<{ id: string; status: JobStatus; error: string | null }[]> {
  const select = { id: true, status: true, error: true };
  return prisma.job.findMany({ where: { parentId: checkId, kind: 'slice' }, orderBy: { id: 'asc' }, select });
}

/** Nothing if a release with another format ran the slice. */
export async function readSliceOutcomes({ prisma, cipher }: Store, id: string): Promise<string | undefined> {
  const { sealedOutcomes } = await prisma.slice.findUniqueOrThrow({ where: { id } });
  if (sealedOutcomes === null) throw new Error(`slice ${id} has not run`);
  const text = cipher.open(id, sealedOutcomes);
  return text.startsWith(OUTCOMES_FORMAT) ? text.slice(OUTCOMES_FORMAT.length) : undefined;
}

/** Takes back all that the slices of a check have done, so that it begins again. */
export async function dropSlices(transaction: Transaction, checkId: string): Promise<void> {
  await transaction.job.deleteMany({ where: { parentId: checkId, kind: 'slice' } });
  await transaction.timelineEntry.deleteMany({ where: { checkId } });
  await transaction.check.updateMany({ where: { id: checkId }, data: { casesTotal: null, casesDone: 0 } });
}
