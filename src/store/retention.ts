import type { Transaction } from './database/database.ts';
import { idBoundaryAt } from './ids.ts';
import type { JobRef } from './queue/jobs.ts';
import type { Store } from './store.ts';

/** The store, or a transaction of it. */
type Writer = { readonly prisma: Transaction };

const DAY_MS = 24 * 3600 * 1000;
const JOBS_PER_QUERY = 500;

/**
 * A project has one job that applies its retention period and deletes expired uploads. It has the project's id, and
 * pauses between rounds.
 */
export function startRetention(store: Writer, projectId: string): Promise<JobRef[]> {
  return queueRetention(store, projectId, true);
}

/** Unlike `startRetention`, it brings no round forward. */
export function ensureRetention(store: Store, projectId: string): Promise<JobRef[]> {
  return queueRetention(store, projectId, false);
}

function queueRetention({ prisma }: Writer, projectId: string, restarts: boolean): Promise<JobRef[]> {
  return prisma.$queryRaw<JobRef[]>`
    INSERT INTO "Job" (id, kind, "projectId", "createdAt")
    VALUES (${projectId}::uuid, 'retention', ${projectId}::uuid, now())
    ON CONFLICT (id) DO UPDATE SET status = 'queued', "pausedAttempt" = "Job".attempt, error = NULL, "finishedAt" = NULL
    WHERE ${restarts} OR "Job"."finishedAt" IS NOT NULL
    RETURNING id, kind, "projectId"`;
}

export async function retentionDaysOf({ prisma }: Store, id: string): Promise<number | null> {
  return (await prisma.project.findUniqueOrThrow({ where: { id } })).retentionDays;
}

/** Deletes what is older than the period, but for each cluster's newest snapshot. Gives whether any blob may be unused now. */
export async function deleteExpired({ prisma }: Store, projectId: string, days: number): Promise<boolean> {
  const cutoff = new Date(Date.now() - days * DAY_MS);
  const isOld = { lt: idBoundaryAt(cutoff) };
  let jobs = 0;
  for (let deleted = JOBS_PER_QUERY; deleted === JOBS_PER_QUERY; jobs += deleted) {
    deleted = await prisma.$executeRaw`
      DELETE FROM "Job" WHERE id IN (
        SELECT id FROM "Job" WHERE "projectId" = ${projectId}::uuid AND id < ${isOld.lt}::uuid
          AND kind IN ('render', 'check', 'delivery') AND status IN ('succeeded', 'failed')
        LIMIT ${JOBS_PER_QUERY})`;
  }
  const snapshots = await prisma.$executeRaw`
    DELETE FROM "Snapshot" AS old WHERE "projectId" = ${projectId}::uuid AND id < ${isOld.lt}::uuid
      AND EXISTS (SELECT FROM "Snapshot" WHERE "projectId" = old."projectId" AND cluster = old.cluster AND id > old.id)`;
  await prisma.approval.deleteMany({
    where: { projectId, id: isOld, firstId: null, gates: { none: {} }, formerGates: { none: {} } },
  });
  await prisma.forgeNote.deleteMany({ where: { projectId, updatedAt: { lt: cutoff } } });
  if (jobs > 0) {
    await prisma.$executeRaw`
      DELETE FROM "TimelineName" AS known WHERE "projectId" = ${projectId}::uuid AND NOT EXISTS (
        SELECT FROM "TimelineEntry" WHERE "projectId" = known."projectId" AND "caseId" = known."caseId"
          AND (known.resource = '' OR known.resource = ANY(resources)))`;
  }
  return jobs + snapshots > 0;
}
