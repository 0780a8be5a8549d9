import type { CheckInput } from '../../check/plan.ts';
import { checkedSides, type Sides } from '../../fetch/sides.ts';
import type { ForgeEvent } from '../../forges/forge.ts';
import type { BundleNotes } from '../../repository/reading-notes.ts';
import type { Bundle } from '../../support/bundle.ts';
import type { BlobBatch, StorableBundle } from '../blobs.ts';
import { columnText } from '../database/column-text.ts';
import { addDelivery } from '../deliveries.ts';
import type { Check, Job, JobStatus, Prisma } from '../generated/client.ts';
import { branchesMatching, type Match } from '../matching.ts';
import { type Page, type PageRequest, readPage } from '../pages.ts';
import { type JoinedProject, joinedProject } from '../projects.ts';
import type { JobRef } from '../queue/jobs.ts';
import { submitJob } from '../queue/submissions.ts';
import { holdLatestSnapshots } from '../snapshots.ts';
import type { Store } from '../store.ts';

export type Trigger = 'upload' | 'push' | 'pull-request' | 'merge-queue' | 'comparison';

export type StoredCheck = Check & { readonly job: Job; readonly project: JoinedProject };

export interface CheckRequest {
  readonly projectId: string;
  readonly trigger: Trigger;
  readonly commit?: string;
  readonly baseCommit?: string;
  readonly branch?: string;
  readonly onDefaultBranch?: boolean;
  readonly pullRequest?: number;
  readonly fromFork?: boolean;
  readonly authors?: string[];
  /** For an upload: the caller's id, and the folder of the repository that it says the files are from. */
  readonly senderId?: string;
  readonly folder?: string;
  /** The files, or the event that says which to fetch. */
  readonly source: Sides<StorableBundle> | ForgeEvent;
}

export interface SubmittedCheck {
  readonly id: string;
  readonly isNew: boolean;
  /** To be offered to the queue. */
  readonly jobs: readonly JobRef[];
}

export interface CheckFilter {
  readonly branch?: string;
  readonly match?: Match;
  /** An id, or the start of one. */
  readonly commit?: string;
  readonly pullRequest?: number;
  readonly verdict?: string;
  readonly status?: JobStatus;
  readonly trigger?: Trigger;
}

export const withJobAndProject = { job: true, project: joinedProject } as const;

/** Returns undefined if the idempotency key was already used for something else. */
export async function submitCheck(
  store: Store,
  { source, branch, authors, ...request }: CheckRequest,
  idempotencyKey: string | undefined,
): Promise<SubmittedCheck | undefined> {
  const { projectId, fromFork } = request;
  const blobs = store.blobs.batch(projectId);
  const isEvent = 'deliveryId' in source;
  const columns = {
    ...request,
    folder: request.folder && columnText(request.folder),
    branch: branch && columnText(fromFork ? `fork:${branch}` : branch),
    ...(isEvent ? { eventBlob: blobs.add(JSON.stringify(source)) } : await sideColumns(blobs, source)),
  };
  const jobs: JobRef[] = [];
  const { id, isNew } = await submitJob(store, {
    kind: 'check',
    projectId,
    idempotencyKey,
    blobs,
    async write(transaction, id) {
      const snapshots = fromFork ? undefined : await holdLatestSnapshots(store, transaction, projectId);
      const data = { id, ...columns, ...snapshots, authors };
      await transaction.check.createMany({ data });
      if (isEvent) jobs.push(await addDelivery(transaction, { id, projectId }));
      jobs.push({ id, kind: 'check', projectId });
    },
  });
  const fits = isNew || isEvent || (await store.prisma.check.count({ where: { id, ...columns } })) === 1;
  return fits ? { id, isNew, jobs } : undefined;
}

async function sideColumns(
  blobs: BlobBatch,
  { head, base, merged, notes }: Sides<StorableBundle>,
): Promise<Pick<Check, 'headBlob' | 'baseBlob' | 'mergedBlob' | 'notesBlob'>> {
  return {
    headBlob: await blobs.addBundle(head),
    baseBlob: base ? await blobs.addBundle(base) : null,
    mergedBlob: merged ? await blobs.addBundle(merged) : null,
    notesBlob: notes ? blobs.add(JSON.stringify(notes)) : null,
  };
}

/** The first worker to fetch a check decides its files, since the branch that it is compared with may move. */
export async function saveSides(
  { prisma, blobs }: Store,
  { id, projectId }: Check,
  sides: Sides,
  facts: Pick<Check, 'baseCommit' | 'isOvertaken' | 'authors'>,
): Promise<void> {
  const batch = blobs.batch(projectId);
  const data = { ...facts, ...(await sideColumns(batch, sides)) };
  await prisma.$transaction(async (transaction) => {
    await batch.write(transaction);
    await transaction.check.updateMany({ where: { id, headBlob: null }, data });
  });
}

export async function readCheckFiles(
  { blobs }: Store,
  check: Check,
): Promise<Pick<CheckInput, 'head' | 'base' | 'notes'>> {
  const read = async (address: string | null): Promise<Bundle | undefined> =>
    address === null ? undefined : blobs.readBundle(address);
  const head = await read(check.mergedBlob ?? check.headBlob);
  if (head === undefined) throw new Error(`check ${check.id} has no files yet`);
  const merged = check.mergedBlob === null ? undefined : head;
  const sides = { head, merged, base: await read(check.baseBlob), notes: await readNotes(blobs, check) };
  return checkedSides(sides);
}

/** The files of a commit or an upload, with nothing merged into them. */
export interface OwnFiles {
  readonly files: Bundle;
  readonly notes?: BundleNotes | undefined;
}

/** Gives undefined until they have been fetched. */
export async function readOwnFiles({ blobs }: Store, check: Check): Promise<OwnFiles | undefined> {
  if (check.headBlob === null) return undefined;
  return { files: await blobs.readBundle(check.headBlob), notes: (await readNotes(blobs, check))?.head };
}

async function readNotes(blobs: Store['blobs'], { notesBlob }: Check): Promise<Sides['notes']> {
  return notesBlob === null ? undefined : blobs.readJson(notesBlob);
}

export async function findCheck({ prisma }: Store, id: string): Promise<StoredCheck | undefined> {
  return (
    (await prisma.check.findFirst({ where: { id, project: { deletedAt: null } }, include: withJobAndProject })) ??
    undefined
  );
}

export function getCheck({ prisma }: Store, id: string): Promise<StoredCheck> {
  return prisma.check.findUniqueOrThrow({ where: { id }, include: withJobAndProject });
}

/**
 * The files of a commit, which no upload can replace: those that the service fetched itself, or else the first upload's.
 * A folder that was never uploaded has been renamed since, as far as anyone can tell.
 */
export async function findFilesOfCommit(
  store: Store,
  { projectId, commit, folder }: { projectId: string; commit: string; folder?: string },
): Promise<OwnFiles | undefined> {
  const find = (id: 'asc' | 'desc', where: Prisma.CheckWhereInput): Promise<Check | null> =>
    store.prisma.check.findFirst({
      where: { projectId, commit, headBlob: { not: null }, fromFork: false, trigger: { not: 'comparison' }, ...where },
      orderBy: { id },
    });
  const check =
    (await find('desc', { eventBlob: { not: null } })) ??
    (folder === undefined ? null : await find('asc', { OR: [{ folder }, { folder: null }] })) ??
    (await find('asc', {}));
  return check ? readOwnFiles(store, check) : undefined;
}

export async function hasCheckOf(
  { prisma }: Store,
  where: Pick<Check, 'projectId' | 'pullRequest' | 'commit'>,
): Promise<boolean> {
  return (await prisma.check.count({ where: { ...where, trigger: 'pull-request' } })) > 0;
}

export async function listChecks(
  store: Store,
  projectId: string,
  filter: CheckFilter,
  page: PageRequest,
): Promise<Page<StoredCheck>> {
  const { pullRequest, verdict, status, trigger } = filter;
  const branches = await branchesMatching(store, projectId, filter);
  const commit = filter.commit?.toLowerCase();
  const where: Prisma.CheckWhereInput = {
    projectId,
    pullRequest,
    verdict,
    branch: branches && { in: branches },
    // Unlike LIKE, a range can use the index under any collation. Ids are hexadecimal.
    commit: commit && { gte: commit, lt: `${commit}g` },
    trigger: trigger ?? { not: 'comparison' },
    job: status && { status },
  };
  return readPage(page, (query) =>
    store.prisma.check.findMany({ ...query, where: { ...query.where, ...where }, include: withJobAndProject }),
  );
}

/** Newest first. Uploads are left out: anyone who may submit could claim any commit. */
export function forgeChecksOfCommit(
  { prisma }: Store,
  { projectId, commit }: Pick<Check, 'projectId' | 'commit'>,
): Promise<StoredCheck[]> {
  const where = { projectId, commit, eventBlob: { not: null } };
  return prisma.check.findMany({ where, orderBy: { id: 'desc' }, include: withJobAndProject });
}

export function newestCheckOfPullRequest(
  { prisma }: Store,
  { projectId, pullRequest }: Pick<Check, 'projectId' | 'pullRequest'>,
): Promise<StoredCheck | null> {
  const where = { projectId, pullRequest, trigger: { in: ['pull-request', 'merge-queue'] }, isOvertaken: false };
  return prisma.check.findFirst({ where, orderBy: { id: 'desc' }, include: withJobAndProject });
}
