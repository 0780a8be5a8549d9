import type { BlobBatch } from '../blobs.ts';
import type { Transaction } from '../database/database.ts';
import { Prisma } from '../generated/client.ts';
import { newIdentity } from '../ids.ts';
import type { Store } from '../store.ts';
import { commitJob } from './job-writes.ts';
import type { JobKind } from './jobs.ts';

export interface Submission {
  readonly kind: JobKind;
  readonly projectId: string | null;
  /** Must already tell one caller from another. */
  readonly idempotencyKey: string | undefined;
  readonly blobs: BlobBatch;
  /** Either of these writes the row that says what the job is about, as for `commitJob`. */
  readonly statement?: Prisma.Sql;
  readonly write?: (transaction: Transaction, id: string) => Promise<unknown>;
}

const storedKey = (cipher: Store['cipher'], key: string): string => cipher.hash(`idempotency ${key}`);

/** The id of the job that was submitted with an idempotency key. */
export async function findSubmitted({ prisma, cipher }: Store, key: string): Promise<string | undefined> {
  return (await prisma.job.findUnique({ where: { idempotencyKey: storedKey(cipher, key) }, select: { id: true } }))?.id;
}

/** Commits a new job, or finds the one that an earlier request made with the same idempotency key. */
export async function submitJob(
  { prisma, cipher, backlog }: Store,
  submission: Submission,
): Promise<{ id: string; isNew: boolean }> {
  await backlog.admit(submission.projectId);
  const { kind, projectId, blobs, statement, write } = submission;
  const { id, createdAt } = newIdentity();
  const idempotencyKey = submission.idempotencyKey ? storedKey(cipher, submission.idempotencyKey) : undefined;
  const insert = Prisma.sql`
    INSERT INTO "Job" (id, "createdAt", kind, "projectId", "idempotencyKey")
    VALUES (${id}::uuid, ${createdAt.toISOString()}::timestamptz, ${kind}, ${projectId}::uuid, ${idempotencyKey ?? null})
    ON CONFLICT ("idempotencyKey") DO NOTHING`;
  const companions = { blobs, statement, write: write && ((transaction: Transaction) => write(transaction, id)) };
  if (await commitJob(prisma, id, insert, companions)) return { id, isNew: true };
  return { id: (await prisma.job.findUniqueOrThrow({ where: { idempotencyKey } })).id, isNew: false };
}
