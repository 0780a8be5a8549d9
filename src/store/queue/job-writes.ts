import type { BlobBatch } from '../blobs.ts';
import type { Transaction } from '../database/database.ts';
import { Prisma, type PrismaClient } from '../generated/client.ts';

/** What is stored together with a change to a job's row, or not at all. */
export interface Companions<Result> {
  readonly blobs?: BlobBatch;
  /** A statement that writes one row for each row of the table `job`, which holds the job's `id` or is empty. */
  readonly statement?: Prisma.Sql;
  /** For what one statement cannot do. */
  write?(transaction: Transaction): Promise<Result>;
}

/**
 * Commits `change`, which inserts or updates the job's row, with its companions. If it touches no row, this writes and
 * gives nothing. Where it can, it takes one round trip in place of a transaction's six, which is most of a small job's cost.
 */
export async function commitJob<Result>(
  prisma: PrismaClient,
  id: string,
  change: Prisma.Sql,
  companions: Companions<Result>,
): Promise<{ result?: Result | undefined } | undefined> {
  const { blobs, statement } = companions;
  if (statement && blobs?.fitsOneStatement && !companions.write) {
    // The blobs depend on the job, so every writer locks a job before any blob, and two cannot deadlock.
    const changed = await prisma.$executeRaw`
      WITH job AS (${change} RETURNING id), blobs AS (${blobs.insertWhere(Prisma.sql`EXISTS (SELECT FROM job)`)})
      ${statement}`;
    return changed === 0 ? undefined : {};
  }
  return prisma.$transaction(async (transaction) => {
    if ((await transaction.$executeRaw(change)) === 0) return undefined;
    await blobs?.write(transaction);
    if (statement) await transaction.$executeRaw`WITH job AS (SELECT ${id}::uuid AS id) ${statement}`;
    return { result: await companions.write?.(transaction) };
  });
}
