import { SNAPSHOT_FORMAT } from '../snapshots/layout.ts';
import type { StorableBundle } from './blobs.ts';
import type { Transaction } from './database/database.ts';
import type { Check, Snapshot } from './generated/client.ts';
import { newIdentity } from './ids.ts';
import { type Page, type PageRequest, readPage } from './pages.ts';
import type { Store } from './store.ts';

export type StoredSnapshot = Snapshot;

/** What a check keeps of a snapshot, since that can be deleted. */
export interface UsedSnapshot extends Pick<Snapshot, 'cluster' | 'format' | 'filesBlob'> {
  readonly takenAt: string;
}

export async function saveSnapshot(
  { prisma, blobs }: Store,
  fields: Pick<Snapshot, 'projectId' | 'cluster' | 'objects' | 'takenAt' | 'sender'>,
  files: StorableBundle,
): Promise<Snapshot> {
  const batch = blobs.batch(fields.projectId);
  const filesBlob = await batch.addBundle(files);
  return prisma.$transaction(async (transaction) => {
    await batch.write(transaction);
    return transaction.snapshot.create({ data: { ...newIdentity(), ...fields, format: SNAPSHOT_FORMAT, filesBlob } });
  });
}

/**
 * The columns of a check that is to use the newest snapshot of each cluster. Those cannot be deleted until the
 * transaction ends, so their blobs are safe to refer to.
 */
export async function holdLatestSnapshots(
  { blobs }: Store,
  transaction: Transaction,
  projectId: string,
): Promise<Pick<Check, 'snapshotBlob' | 'snapshotTakenAt'> | undefined> {
  const latest = await transaction.$queryRaw<Snapshot[]>`
    SELECT * FROM "Snapshot" WHERE id IN (
      SELECT DISTINCT ON (cluster) id FROM "Snapshot" WHERE "projectId" = ${projectId}::uuid ORDER BY cluster, id DESC)
    ORDER BY cluster COLLATE "C" FOR KEY SHARE`;
  if (latest.length === 0) return undefined;
  const snapshots = latest.map(
    ({ cluster, format, filesBlob, takenAt }): UsedSnapshot => ({
      cluster,
      format,
      filesBlob,
      takenAt: takenAt.toISOString(),
    }),
  );
  const batch = blobs.batch(projectId);
  const snapshotBlob = batch.add(
    JSON.stringify({ snapshots }),
    snapshots.map(({ filesBlob }) => filesBlob),
  );
  await batch.write(transaction);
  return { snapshotBlob, snapshotTakenAt: new Date(Math.min(...latest.map(({ takenAt }) => takenAt.getTime()))) };
}

/** In order of cluster. */
export async function snapshotsOfCheck(
  { blobs }: Store,
  { snapshotBlob, snapshotTakenAt }: Check,
): Promise<UsedSnapshot[]> {
  if (snapshotBlob === null || snapshotTakenAt === null) return [];
  const content = await blobs.readJson<{ snapshots: UsedSnapshot[] } | unknown[]>(snapshotBlob);
  // In the first stored format, the blob is the list of an export's files.
  if (!Array.isArray(content)) return content.snapshots;
  return [{ cluster: '', format: 1, filesBlob: snapshotBlob, takenAt: snapshotTakenAt.toISOString() }];
}

export async function clustersOf({ prisma }: Store, projectId: string): Promise<string[]> {
  const rows = await prisma.snapshot.groupBy({ by: 'cluster', where: { projectId } });
  return rows.map(({ cluster }) => cluster).sort();
}

/** Of one cluster, or of all. */
export function listSnapshots(
  { prisma }: Store,
  where: { readonly projectId: string; readonly cluster?: string },
  page: PageRequest,
): Promise<Page<Snapshot>> {
  return readPage(page, (query) => prisma.snapshot.findMany({ ...query, where: { ...query.where, ...where } }));
}

export async function deleteSnapshots({ prisma }: Store, projectId: string, cluster?: string): Promise<number> {
  return (await prisma.snapshot.deleteMany({ where: { projectId, cluster } })).count;
}
