import type { Bundle } from '../support/bundle.ts';
import type { Transaction } from './database.ts';
import type { Snapshot } from './generated/client.ts';
import { newIdentity } from './ids.ts';
import { type Page, type PageRequest, readPage } from './pages.ts';
import type { Store } from './store.ts';

export type StoredSnapshot = Snapshot;

export async function saveSnapshot(
  { prisma, blobs }: Store,
  fields: Pick<Snapshot, 'projectId' | 'objects' | 'takenAt'>,
  files: Bundle,
): Promise<Snapshot> {
  const batch = blobs.batch(fields.projectId);
  const filesBlob = await batch.addBundle(files);
  return prisma.$transaction(async (transaction) => {
    await batch.write(transaction);
    return transaction.snapshot.create({ data: { ...newIdentity(), ...fields, filesBlob } });
  });
}

/** It cannot be deleted until the transaction ends, so its blob is safe to refer to. */
export async function holdLatestSnapshot(
  transaction: Transaction,
  projectId: string,
): Promise<Pick<Snapshot, 'filesBlob' | 'takenAt'> | undefined> {
  const [latest] = await transaction.$queryRaw<Pick<Snapshot, 'filesBlob' | 'takenAt'>[]>`
    SELECT "filesBlob", "takenAt" FROM "Snapshot" WHERE "projectId" = ${projectId}::uuid
    ORDER BY id DESC LIMIT 1 FOR KEY SHARE`;
  return latest;
}

export function listSnapshots({ prisma }: Store, projectId: string, page: PageRequest): Promise<Page<Snapshot>> {
  return readPage(page, (query) => prisma.snapshot.findMany({ ...query, where: { ...query.where, projectId } }));
}

export async function deleteSnapshots({ prisma }: Store, projectId: string): Promise<number> {
  return (await prisma.snapshot.deleteMany({ where: { projectId } })).count;
}
