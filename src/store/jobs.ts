import { columnText } from './column-text.ts';
import type { Transaction } from './database.ts';
import type { JobStatus } from './generated/client.ts';
import type { Store } from './store.ts';

export const JOB_KINDS = ['render', 'check', 'slice', 'delivery', 'retention'] as const;
export type JobKind = (typeof JOB_KINDS)[number];

export interface JobRef {
  readonly id: string;
  readonly kind: JobKind;
}

/** The right to run a job, until its lease expires and another worker takes it. */
export interface Lease extends JobRef {
  readonly attempt: number;
  readonly pausedAttempt: number;
  readonly projectId: string | null;
}

export interface Outcome {
  /** Masked. A job with an error has failed. */
  readonly error?: string;
  /** Of a check that ran. */
  readonly verdict?: string;
  /** The job has not ended, and goes on after this time or when it is woken. Meanwhile it occupies no worker. */
  readonly pauseSeconds?: number;
  /** Stores the result, in the transaction that ends or pauses the job. It gives any jobs that can now run. */
  write?(transaction: Transaction): Promise<readonly JobRef[] | void>;
}

/** Measured on the database's clock, so that workers need not agree on the time. */
export const LEASE_SECONDS = 10;

export function hasEnded(status: JobStatus): boolean {
  return status === 'succeeded' || status === 'failed';
}

/** The commit does not wait for the disk: a lease that a crash undoes leaves the job queued, and it still ends once. */
export async function leaseJob({ prisma }: Store, id: string): Promise<Lease | undefined> {
  const [lease] = await prisma.$queryRaw<Lease[]>`
    UPDATE "Job"
    SET status = 'running', attempt = attempt + 1, "startedAt" = coalesce("startedAt", now()),
        "leaseExpiresAt" = now() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = ${id}::uuid AND (status = 'queued' OR (status = 'running' AND "leaseExpiresAt" < now()))
    RETURNING id, kind, attempt, "pausedAttempt", "projectId", set_config('synchronous_commit', 'off', true)`;
  return lease;
}

export async function renewLease({ prisma }: Store, { id, attempt }: Lease): Promise<void> {
  await prisma.$executeRaw`
    UPDATE "Job" SET "leaseExpiresAt" = now() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = ${id}::uuid AND attempt = ${attempt} AND "pausedAttempt" < attempt AND status = 'running'`;
}

/** Gives the jobs that can now run. It stores and gives nothing if the lease has passed to another worker. */
export function finishJob({ prisma }: Store, lease: Lease, outcome: Outcome): Promise<readonly JobRef[] | undefined> {
  return prisma.$transaction(async (transaction) => {
    const { error, pauseSeconds } = outcome;
    const updated = await (pauseSeconds === undefined
      ? end(transaction, lease, error)
      : pause(transaction, lease, pauseSeconds));
    return updated === 1 ? ((await outcome.write?.(transaction)) ?? []) : undefined;
  });
}

function end(transaction: Transaction, { id, attempt }: Lease, message: string | undefined): Promise<number> {
  const status: JobStatus = message === undefined ? 'succeeded' : 'failed';
  const error = message === undefined ? null : columnText(message, 10_000);
  return transaction.$executeRaw`
    UPDATE "Job" SET status = ${status}::"JobStatus", error = ${error}, "finishedAt" = now(), "leaseExpiresAt" = NULL
    WHERE id = ${id}::uuid AND attempt = ${attempt} AND status = 'running'`;
}

function pause(transaction: Transaction, { id, attempt }: Lease, seconds: number): Promise<number> {
  return transaction.$executeRaw`
    UPDATE "Job" SET "pausedAttempt" = attempt, "leaseExpiresAt" = now() + make_interval(secs => ${seconds})
    WHERE id = ${id}::uuid AND attempt = ${attempt} AND status = 'running'`;
}

/** Lets a paused job go on at once. */
export function wakeJob(transaction: Transaction, id: string): Promise<JobRef[]> {
  return transaction.$queryRaw<JobRef[]>`
    UPDATE "Job" SET "leaseExpiresAt" = now() - interval '1 second'
    WHERE id = ${id}::uuid AND status = 'running' AND "pausedAttempt" = attempt
    RETURNING id, kind`;
}

/** The oldest jobs of each kind that nobody is running, so that a backlog of one kind hides no other. */
export function findUnleasedJobs({ prisma }: Store, limit: number): Promise<JobRef[]> {
  return prisma.$queryRaw<JobRef[]>`
    SELECT id, kind FROM (
      SELECT id, kind, row_number() OVER (PARTITION BY kind ORDER BY id) AS place FROM "Job"
      WHERE status = 'queued' OR (status = 'running' AND "leaseExpiresAt" < now())
    ) AS claimable WHERE place <= ${limit} ORDER BY id`;
}

/** For each kind that has jobs which nobody is running. One that was paused or interrupted waits from its lease's end. */
export function measureQueue({ prisma }: Store): Promise<{ kind: JobKind; depth: number; ageSeconds: number }[]> {
  return prisma.$queryRaw`
    SELECT kind, count(*)::int AS depth,
           extract(epoch FROM now() - min(coalesce("leaseExpiresAt", "createdAt")))::float8 AS "ageSeconds"
    FROM "Job" WHERE status = 'queued' OR (status = 'running' AND "leaseExpiresAt" < now()) GROUP BY kind`;
}

export async function findJobStatus({ prisma }: Store, id: string): Promise<JobStatus | undefined> {
  return (await prisma.job.findUnique({ where: { id }, select: { status: true } }))?.status;
}
