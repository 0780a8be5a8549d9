/*
 * A project is deleted in two steps. The request hides it and ends all access to it. Its retention job then waits for
 * the jobs that workers have in hand, and erases the rest, so that no worker loses the rows that it is working on.
 */
import type { Transaction } from './database/database.ts';
import { Prisma } from './generated/client.ts';
import type { JobRef } from './queue/jobs.ts';
import { startRetention } from './retention.ts';
import type { Store } from './store.ts';

const JOBS_PER_QUERY = 500;

/** Frees its name, forgets its repository's secrets and deletes its tokens. Gives the job that erases the rest. */
export function deleteProject({ prisma }: Store, id: string): Promise<JobRef[]> {
  return prisma.$transaction(async (transaction) => {
    // No project can be given a name with a space.
    const data = { name: `deleted ${id}`, deletedAt: new Date(), sealedRepository: null };
    await transaction.project.updateMany({ where: { id }, data });
    await transaction.token.deleteMany({ where: { projectId: id } });
    return startRetention({ prisma: transaction }, id);
  });
}

export async function isDeleted({ prisma }: Store, id: string): Promise<boolean> {
  return (await prisma.project.count({ where: { id, deletedAt: null } })) === 0;
}

/** Ends the jobs that no worker has in hand, and gives whether any other is left. */
export async function cancelWaitingJobs({ prisma }: Store, projectId: string): Promise<boolean> {
  await prisma.$executeRaw`
    UPDATE "Job" SET status = 'failed', error = 'The project was deleted.', "finishedAt" = now(), "leaseExpiresAt" = NULL
    WHERE "projectId" = ${projectId}::uuid AND kind <> 'retention'
      AND (status = 'queued' OR (status = 'running' AND ("pausedAttempt" = attempt OR "leaseExpiresAt" < now())))`;
  return (await prisma.job.count({ where: { projectId, kind: { not: 'retention' }, finishedAt: null } })) > 0;
}

/** Deletes every row of a project, but for its own and that of the job which does this. */
export async function deleteContents({ prisma }: Store, projectId: string): Promise<void> {
  for (let deleted = JOBS_PER_QUERY; deleted > 0; ) {
    deleted = await prisma.$executeRaw`
      DELETE FROM "Job" WHERE id IN (
        SELECT id FROM "Job" WHERE "projectId" = ${projectId}::uuid AND kind <> 'retention' LIMIT ${JOBS_PER_QUERY})`;
  }
  await deleteOtherRows(prisma, projectId);
}

/** The last step. If a request that began before the deletion has written something since, it starts another round. */
export async function dropProject(transaction: Transaction, id: string): Promise<JobRef[]> {
  // Waits for such requests, and makes any later one fail.
  await transaction.$executeRaw`SELECT FROM "Project" WHERE id = ${id}::uuid FOR UPDATE`;
  const lateJobs = await transaction.job.count({ where: { projectId: id, kind: { not: 'retention' } } });
  if (lateJobs > 0 || (await deleteOtherRows(transaction, id)) > 0) return startRetention({ prisma: transaction }, id);
  await transaction.job.deleteMany({ where: { id } });
  await transaction.project.deleteMany({ where: { id } });
  return [];
}

/** The database names the tables, so that none which is added later can be forgotten. */
async function deleteOtherRows(transaction: Transaction, projectId: string): Promise<number> {
  const tables = await transaction.$queryRaw<{ name: string }[]>`
    SELECT table_name::text AS name FROM information_schema.columns
    WHERE table_schema = current_schema() AND column_name = 'projectId' AND table_name <> 'Job'`;
  let deleted = 0;
  for (const { name } of tables.filter((table) => table.name in Prisma.ModelName)) {
    deleted +=
      await transaction.$executeRaw`DELETE FROM ${Prisma.raw(`"${name}"`)} WHERE "projectId" = ${projectId}::uuid`;
  }
  return deleted;
}
