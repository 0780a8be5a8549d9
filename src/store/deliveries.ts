import type { CommandEvent } from '../forges/forge.ts';
import type { Showing } from '../forges/showing.ts';
import { columnText } from './database/column-text.ts';
import type { Transaction } from './database/database.ts';
import type { Check, Delivery, ForgeNote, Job } from './generated/client.ts';
import { newIdentity } from './ids.ts';
import { type Page, type PageRequest, readPage } from './pages.ts';
import { type JobRef, wakeJob } from './queue/jobs.ts';
import { submitJob } from './queue/submissions.ts';
import type { Store } from './store.ts';

export type StoredDelivery = Delivery & { readonly job: Job };

/** Longer than any delivery takes. One that is interrupted holds on to the forge, and goes on where it was. */
const HOLD_SECONDS = 300;
/** The holder wakes the next delivery. With no wait, that one would spin, and starve the holder in an embedded store. */
const TURN_SECONDS = 1;

export async function addDelivery(transaction: Transaction, check: Pick<Check, 'id' | 'projectId'>): Promise<JobRef> {
  const job = { ...newIdentity(), kind: 'delivery', projectId: check.projectId } as const;
  await transaction.job.createMany({ data: { ...job, parentId: check.id } });
  await transaction.delivery.createMany({ data: { id: job.id } });
  return job;
}

/** A delivery that an event of the forge asks for. */
export interface DeliveryRequest {
  readonly projectId: string;
  /** What the event is about, such as one comment. Later events about the same are dropped. */
  readonly about: string;
  readonly checkId: string | undefined;
  readonly command?: CommandEvent;
}

/** Gives nothing if there is one about the same already. */
export async function submitDelivery(
  store: Store,
  { projectId, about, checkId, command }: DeliveryRequest,
): Promise<JobRef | undefined> {
  const { id, isNew } = await submitJob(store, {
    kind: 'delivery',
    projectId,
    idempotencyKey: `event ${projectId} ${about}`,
    blobs: store.blobs.batch(projectId),
    async write(transaction, id) {
      await transaction.job.updateMany({ where: { id }, data: { parentId: checkId ?? null } });
      const sealedCommand = command && store.cipher.seal(id, JSON.stringify(command));
      await transaction.delivery.createMany({ data: { id, sealedCommand } });
    },
  });
  return isNew ? { id, kind: 'delivery', projectId } : undefined;
}

export function commandOf({ cipher }: Store, { id, sealedCommand }: Delivery): CommandEvent | undefined {
  return sealedCommand === null ? undefined : (JSON.parse(cipher.open(id, sealedCommand)) as CommandEvent);
}

/** Keeps a delivery that is tried again from answering twice. */
export async function forgetCommand({ prisma }: Store, id: string): Promise<void> {
  await prisma.delivery.updateMany({ where: { id }, data: { sealedCommand: null } });
}

export function getDelivery({ prisma }: Store, id: string): Promise<StoredDelivery> {
  return prisma.delivery.findUniqueOrThrow({ where: { id }, include: { job: true } });
}

export function listDeliveries({ prisma }: Store, checkId: string, page: PageRequest): Promise<Page<StoredDelivery>> {
  return readPage(page, (query) =>
    prisma.delivery.findMany({
      ...query,
      where: { ...query.where, job: { parentId: checkId } },
      include: { job: true },
    }),
  );
}

export async function countFailure(transaction: Transaction, id: string, error: string): Promise<void> {
  const data = { failures: { increment: 1 }, lastError: columnText(error, 2000) };
  await transaction.delivery.updateMany({ where: { id }, data });
}

/**
 * One delivery of a project talks to the forge at a time, so that an older state never arrives after a newer one.
 * Gives nothing if this one may go ahead, and otherwise the seconds to wait.
 */
export async function holdForge({ prisma }: Store, projectId: string, deliveryId: string): Promise<number | undefined> {
  const held = await prisma.$executeRaw`
    UPDATE "Project"
    SET "forgeHolder" = ${deliveryId}::uuid, "forgeBusyUntil" = now() + make_interval(secs => ${HOLD_SECONDS})
    WHERE id = ${projectId}::uuid
      AND ("forgeBusyUntil" IS NULL OR "forgeBusyUntil" <= now() OR "forgeHolder" = ${deliveryId}::uuid)`;
  if (held === 1) return undefined;
  const [limit] = await prisma.$queryRaw<{ seconds: number }[]>`
    SELECT extract(epoch FROM "forgeBusyUntil" - now())::float8 AS seconds FROM "Project"
    WHERE id = ${projectId}::uuid AND "forgeHolder" IS NULL`;
  return Math.max(limit?.seconds ?? 0, TURN_SECONDS);
}

/** `quietSeconds` is how long the forge has asked to be left alone. */
export async function releaseForge(transaction: Transaction, deliveryId: string, quietSeconds = 0): Promise<void> {
  await transaction.$executeRaw`
    UPDATE "Project" SET "forgeHolder" = NULL,
      "forgeBusyUntil" = now() + make_interval(secs => nullif(${quietSeconds}::float8, 0))
    WHERE "forgeHolder" = ${deliveryId}::uuid`;
}

/** Wakes the delivery that has waited longest for its turn, but none that is backing off. */
export async function wakeNextDelivery(transaction: Transaction, projectId: string): Promise<JobRef[]> {
  const where = { failures: 0, job: { projectId, status: 'running' } } as const;
  const next = await transaction.delivery.findFirst({ where, orderBy: { id: 'asc' } });
  return next ? wakeJob(transaction, next.id) : [];
}

/** What the forge was last told of a commit or a pull request. */
export interface Note extends Omit<ForgeNote, 'updatedAt' | 'showing'> {
  readonly showing?: Showing;
}

export function pullRequestSubject(pullRequest: number): string {
  return `pull-request ${pullRequest}`;
}

export async function findForgeNote({ prisma }: Store, projectId: string, subject: string): Promise<Note | undefined> {
  const where = { projectId_subject: { projectId, subject } };
  const note = await prisma.forgeNote.findUnique({ where, omit: { updatedAt: true } });
  if (note === null) return undefined;
  return { ...note, showing: note.showing === null ? undefined : (JSON.parse(note.showing) as Showing) };
}

export async function saveForgeNote({ prisma }: Store, note: Note): Promise<void> {
  const { projectId, subject, showing } = note;
  const row = { ...note, showing: showing ? JSON.stringify(showing) : null };
  await prisma.forgeNote.upsert({ where: { projectId_subject: { projectId, subject } }, create: row, update: row });
}
