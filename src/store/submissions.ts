import type { BlobBatch } from './blobs.ts';
import type { Transaction } from './database.ts';
import { isUniqueViolation } from './errors.ts';
import { newIdentity } from './ids.ts';
import type { JobKind } from './jobs.ts';
import type { Store } from './store.ts';

export interface Submission {
  readonly kind: JobKind;
  readonly projectId: string | null;
  /** Must already tell one caller from another. */
  readonly idempotencyKey: string | undefined;
  readonly blobs: BlobBatch;
  /** Writes the row that says what the job is about. */
  write(transaction: Transaction, id: string): Promise<unknown>;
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
  const identity = newIdentity();
  const idempotencyKey = submission.idempotencyKey && storedKey(cipher, submission.idempotencyKey);
  try {
    await prisma.$transaction(async (transaction) => {
      await transaction.job.create({
        data: { ...identity, kind: submission.kind, projectId: submission.projectId, idempotencyKey },
        select: { id: true },
      });
      await submission.blobs.write(transaction);
      await submission.write(transaction, identity.id);
    });
    return { id: identity.id, isNew: true };
  } catch (error) {
    if (!idempotencyKey || !isUniqueViolation(error)) throw error;
    const { id } = await prisma.job.findUniqueOrThrow({ where: { idempotencyKey } });
    return { id, isNew: false };
  }
}
