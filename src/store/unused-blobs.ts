import { Prisma } from './generated/client.ts';
import type { Store } from './store.ts';

/** Every column that refers to a blob. A test compares this with the schema. */
export const BLOB_COLUMNS = {
  Render: ['inputBlob', 'optionsBlob', 'outputBlob', 'traceBlob', 'unmaskedBlob'],
  Check: ['eventBlob', 'headBlob', 'baseBlob', 'mergedBlob', 'notesBlob', 'snapshotBlob', 'reportBlob'],
  Comparison: ['changesBlob'],
  Snapshot: ['filesBlob'],
  Upload: ['textBlob'],
};
/** Their rows get blobs only until their job ends. */
const TABLES_OF_JOBS = ['Render', 'Check'];

/** Well beyond the time that a transaction may take. */
const MARGIN_MS = 600_000;
const BLOBS_PER_LOCK = 5000;

/**
 * Deletes the blobs that nothing refers to, while others go on writing.
 *
 * A writer may find that a blob exists and refer to it a moment later. So the long search only names suspects. They
 * are deleted under a lock that waits for every transaction which has looked at a blob, unless a row that was written
 * since the search began refers to them.
 */
export async function deleteUnusedBlobs({ prisma }: Store): Promise<number> {
  const [clock] = await prisma.$queryRaw<{ now: Date }[]>`SELECT now()`;
  const since = new Date((clock?.now.getTime() ?? 0) - MARGIN_MS);
  const suspects = await prisma.$queryRaw<{ address: string }[]>`
    ${usedBlobs(undefined)} SELECT address FROM "Blob" EXCEPT SELECT address FROM used`;
  let deleted = 0;
  for (let first = 0; first < suspects.length; first += BLOBS_PER_LOCK) {
    const addresses = suspects.slice(first, first + BLOBS_PER_LOCK).map(({ address }) => address);
    deleted += await prisma.$transaction(async (transaction) => {
      // While this waits, for a backup perhaps, so does everyone behind it.
      await transaction.$executeRaw`SET LOCAL lock_timeout = '5s'`;
      await transaction.$executeRaw`LOCK TABLE "Blob" IN ACCESS EXCLUSIVE MODE`;
      return transaction.$executeRaw`
        ${usedBlobs(since)} DELETE FROM "Blob"
        WHERE address IN (SELECT unnest(${addresses}::text[]) EXCEPT SELECT address FROM used)`;
    });
  }
  return deleted;
}

/** Defines the table `used`. With `since`, it leaves out what only jobs that ended before then refer to. */
function usedBlobs(since: Date | undefined): Prisma.Sql {
  const roots = Object.entries(BLOB_COLUMNS).map(([table, columns]) => {
    const all = Prisma.raw(`SELECT unnest(ARRAY["${columns.join('", "')}"]) FROM "${table}"`);
    return since && TABLES_OF_JOBS.includes(table)
      ? Prisma.sql`${all} JOIN "Job" USING (id) WHERE "finishedAt" IS NULL OR "finishedAt" > ${since}`
      : all;
  });
  return Prisma.sql`
    WITH RECURSIVE used(address) AS (
      (${Prisma.join(roots, ' UNION ')}) UNION SELECT unnest(parts) FROM "Blob" JOIN used USING (address))`;
}
