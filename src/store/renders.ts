import type { FinishedRender } from '../tasks/renders/finished-render.ts';
import type { RenderInput } from '../tasks/renders/render-task.ts';
import { columnText } from './database/column-text.ts';
import { type Job, type JobStatus, Prisma, type Render } from './generated/client.ts';
import { type Match, matching } from './matching.ts';
import { type Page, type PageRequest, readPage } from './pages.ts';
import type { Lease, Outcome } from './queue/jobs.ts';
import { type Submission, submitJob } from './queue/submissions.ts';
import type { Store } from './store.ts';

export type StoredRender = Render & { readonly job: Job; readonly project: { readonly name: string } | null };

export interface RenderFilter {
  /** Undefined sets no limit. */
  readonly projectIds: string[] | undefined;
  readonly status?: JobStatus;
  readonly kind?: string;
  readonly namespace?: string;
  readonly name?: string;
  readonly composition?: string;
  readonly match?: Match;
  /** Only renders of its XR, in its project or like it in none. */
  readonly like?: Render;
}

const include = { job: true, project: { select: { name: true } } } as const;

/** Returns undefined if the idempotency key was already used for something else. */
export async function submitRender(
  store: Store,
  { bundle, options }: RenderInput,
  { projectId, idempotencyKey }: Pick<Submission, 'projectId' | 'idempotencyKey'>,
): Promise<{ id: string; isNew: boolean } | undefined> {
  const blobs = store.blobs.batch(projectId);
  const input = {
    projectId,
    inputBlob: await blobs.addBundle(bundle),
    optionsBlob: blobs.add(JSON.stringify(options)),
  };
  const job = await submitJob(store, {
    kind: 'render',
    projectId,
    idempotencyKey,
    blobs,
    statement: Prisma.sql`
      INSERT INTO "Render" (id, "projectId", "inputBlob", "optionsBlob")
      SELECT id, ${projectId}::uuid, ${input.inputBlob}, ${input.optionsBlob} FROM job`,
  });
  const fits = job.isNew || (await store.prisma.render.count({ where: { id: job.id, ...input } })) === 1;
  return fits ? job : undefined;
}

export async function readRenderInput(store: Store, id: string): Promise<RenderInput> {
  const { inputBlob, optionsBlob } = await store.prisma.render.findUniqueOrThrow({ where: { id } });
  return readInputAt(store, inputBlob, optionsBlob);
}

export function readLeasedInput(store: Store, { id, renderBlobs }: Lease): Promise<RenderInput> {
  if (renderBlobs === null) throw new Error(`job ${id} is no render`);
  return readInputAt(store, ...renderBlobs);
}

async function readInputAt({ blobs }: Store, inputBlob: string, optionsBlob: string): Promise<RenderInput> {
  const [bundle, options] = await Promise.all([blobs.readBundle(inputBlob), blobs.read(optionsBlob)]);
  return { bundle, options: JSON.parse(options) as RenderInput['options'] };
}

export function renderOutcome(store: Store, { projectId }: Lease, finished: FinishedRender): Outcome {
  const { subject, error, output, trace, unmasked } = finished;
  const blobs = store.blobs.batch(projectId);
  const statement = Prisma.sql`
    UPDATE "Render"
    SET "apiVersion" = ${column(subject?.apiVersion)}, kind = ${column(subject?.kind)},
        namespace = ${column(subject?.namespace)}, name = ${column(subject?.name)},
        composition = ${column(subject?.composition)}, "outputBlob" = ${blobs.add(output)},
        "traceBlob" = ${blobs.add(trace)}, "unmaskedBlob" = ${unmasked === undefined ? null : blobs.add(unmasked)}
    FROM job WHERE "Render".id = job.id`;
  return { error, blobs, statement };
}

export async function findRender({ prisma }: Store, id: string): Promise<StoredRender | undefined> {
  return (await prisma.render.findUnique({ where: { id }, include })) ?? undefined;
}

export function listRenders({ prisma }: Store, filter: RenderFilter, page: PageRequest): Promise<Page<StoredRender>> {
  const { match, like } = filter;
  const where = {
    projectId: filter.projectIds && { in: filter.projectIds },
    kind: matching(filter.kind, match),
    namespace: matching(filter.namespace, match),
    name: matching(filter.name, match),
    composition: matching(filter.composition, match),
    ...(like && { OR: [{ projectId: like.projectId, kind: like.kind, namespace: like.namespace, name: like.name }] }),
    ...(filter.status && { job: { status: filter.status } }),
  };
  return readPage(page, (query) => prisma.render.findMany({ ...query, where: { ...query.where, ...where }, include }));
}

function column(text: string | undefined): string | null {
  return text === undefined ? null : columnText(text);
}
