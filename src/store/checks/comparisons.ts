import type { Comparison } from '../generated/client.ts';
import { newIdentity } from '../ids.ts';
import { type Page, type PageRequest, readPage } from '../pages.ts';
import type { Store } from '../store.ts';

export type StoredComparison = Comparison;

export interface Pair {
  readonly baseId: string;
  readonly headId: string;
}

/** A pair has one comparison. If another request stored it first, that one is returned. */
export async function saveComparison(
  { prisma, blobs }: Store,
  pair: Pair,
  projectId: string | null,
  changes: string,
): Promise<StoredComparison> {
  const batch = blobs.batch(projectId);
  const data = { ...newIdentity(), ...pair, projectId, changesBlob: batch.add(changes) };
  return prisma.$transaction(async (transaction) => {
    await batch.write(transaction);
    await transaction.comparison.createMany({ data, skipDuplicates: true });
    return transaction.comparison.findUniqueOrThrow({ where: { baseId_headId: pair } });
  });
}

export async function findComparison(
  { prisma }: Store,
  where: Pair | { id: string },
): Promise<StoredComparison | undefined> {
  return (await prisma.comparison.findFirst({ where })) ?? undefined;
}

export function listComparisons(
  { prisma }: Store,
  { projectIds, ...pair }: Partial<Pair> & { readonly projectIds: string[] | undefined },
  page: PageRequest,
): Promise<Page<StoredComparison>> {
  const where = { ...pair, projectId: projectIds && { in: projectIds } };
  return readPage(page, (query) => prisma.comparison.findMany({ ...query, where: { ...query.where, ...where } }));
}
