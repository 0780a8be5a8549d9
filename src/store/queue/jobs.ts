import { columnText } from '../database/column-text.ts';
import type { Transaction } from '../database/database.ts';
import { type JobStatus, Prisma } from '../generated/client.ts';
import type { Store } from '../store.ts';
import { type Companions, commitJob } from './job-writes.ts';

export const JOB_KINDS = ['render', 'check', 'slice', 'delivery', 'retention'] as const;
export type JobKind = (typeof JOB_KINDS)[number];

/** The jobs of one kind and project. They start in the order of their ids. */
export interface Line {
  readonly kind: JobKind;
  readonly projectId: string | null;
}

export interface JobRef extends Line {
  readonly id: string;
}

/** The right to run a job, until its lease expires and another worker takes it. */
export interface Lease extends JobRef {
  readonly attempt: number;
  readonly pausedAttempt: number;
  /** For a render, its `inputBlob` and `optionsBlob`, which saves asking for them. */
  readonly renderBlobs: readonly [input: string, options: string] | null;
}

/** Its companions store the result as the job ends or pauses. `write` gives any jobs that can now run. */
export interface Outcome extends Companions<readonly JobRef[] | void> {
  /** Masked. A job with an error has failed. */
  readonly error?: string;
  /** Of a check that ran. */
  readonly verdict?: string;
  /** The job has not ended, and goes on after this time or when it is woken. Meanwhile it occupies no worker. */
  readonly pauseSeconds?: number;
}

/** Measured on the database's clock, so that workers need not agree on the time. */
export const LEASE_SECONDS = 10;

const IS_QUEUED = Prisma.sql`status = 'queued'`;
/** Its pause is over, or its worker is gone. */
const IS_DUE = Prisma.sql`(status = 'running' AND "leaseExpiresAt" < now())`;

export function hasEnded(status: JobStatus): boolean {
  return status === 'succeeded' || status === 'failed';
}

/**
 * Claims the next job of a line: one that was paused or interrupted, or else the oldest.
 * The commit does not wait for the disk: a lease that a crash undoes leaves the job queued, and it still ends once.
 */
export async function leaseNextJob({ prisma }: Store, { kind, projectId }: Line): Promise<Lease | undefined> {
  const ofProject = projectId === null ? Prisma.sql`IS NULL` : Prisma.sql`= ${projectId}::uuid`;
  // The order is that of an index, so a claim takes no longer when many jobs wait.
  const first = (condition: Prisma.Sql): Prisma.Sql => Prisma.sql`(
    SELECT id FROM "Job" WHERE ${condition} AND kind = ${kind} AND "projectId" ${ofProject}
    ORDER BY "projectId", id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)`;
  const [lease] = await prisma.$queryRaw<Lease[]>`
    UPDATE "Job"
    SET status = 'running', attempt = attempt + 1, "startedAt" = coalesce("startedAt", now()),
        "leaseExpiresAt" = now() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = coalesce(${first(IS_DUE)}, ${first(IS_QUEUED)})
    RETURNING id, kind, attempt, "pausedAttempt", "projectId", set_config('synchronous_commit', 'off', true),
      (SELECT ARRAY["inputBlob", "optionsBlob"] FROM "Render" WHERE "Render".id = "Job".id) AS "renderBlobs"`;
  return lease;
}

export async function renewLease({ prisma }: Store, { id, attempt }: Lease): Promise<void> {
  await prisma.$executeRaw`
    UPDATE "Job" SET "leaseExpiresAt" = now() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = ${id}::uuid AND attempt = ${attempt} AND "pausedAttempt" < attempt AND status = 'running'`;
}

/** Gives the jobs that can now run. It stores and gives nothing if the lease has passed to another worker. */
export async function finishJob(
  { prisma }: Store,
  lease: Lease,
  outcome: Outcome,
): Promise<readonly JobRef[] | undefined> {
  const { error, pauseSeconds } = outcome;
  const update = Prisma.sql`
    UPDATE "Job" SET ${pauseSeconds === undefined ? ended(error) : paused(pauseSeconds)}
    WHERE id = ${lease.id}::uuid AND attempt = ${lease.attempt} AND status = 'running'`;
  const committed = await commitJob(prisma, lease.id, update, outcome);
  return committed && (committed.result ?? []);
}

function ended(message: string | undefined): Prisma.Sql {
  const status: JobStatus = message === undefined ? 'succeeded' : 'failed';
  const error = message === undefined ? null : columnText(message, 10_000);
  return Prisma.sql`status = ${status}::"JobStatus", error = ${error}, "finishedAt" = now(), "leaseExpiresAt" = NULL`;
}

function paused(seconds: number): Prisma.Sql {
  return Prisma.sql`"pausedAttempt" = attempt, "leaseExpiresAt" = now() + make_interval(secs => ${seconds})`;
}

/** Lets a paused job go on at once. */
export function wakeJob(transaction: Transaction, id: string): Promise<JobRef[]> {
  return transaction.$queryRaw<JobRef[]>`
    UPDATE "Job" SET "leaseExpiresAt" = now() - interval '1 second'
    WHERE id = ${id}::uuid AND status = 'running' AND "pausedAttempt" = attempt
    RETURNING id, kind, "projectId"`;
}

/** The lines with a job that nobody is running. */
export function findWaitingLines({ prisma }: Store): Promise<Line[]> {
  return prisma.$queryRaw<Line[]>`SELECT DISTINCT kind, "projectId" FROM "Job" WHERE ${IS_QUEUED} OR ${IS_DUE}`;
}

/** For each kind that has jobs which nobody is running. One that was paused or interrupted waits from its lease's end. */
export function measureQueue({ prisma }: Store): Promise<{ kind: JobKind; depth: number; ageSeconds: number }[]> {
  return prisma.$queryRaw`
    SELECT kind, count(*)::int AS depth,
           extract(epoch FROM now() - min(coalesce("leaseExpiresAt", "createdAt")))::float8 AS "ageSeconds"
    FROM "Job" WHERE ${IS_QUEUED} OR ${IS_DUE} GROUP BY kind`;
}

export async function findJobStatus({ prisma }: Store, id: string): Promise<JobStatus | undefined> {
  return (await prisma.job.findUnique({ where: { id }, select: { status: true } }))?.status;
}
