import { LRUCache } from 'lru-cache';
import type { Static } from 'typebox';
import { countBySeverity } from '../diagnostics/severities.ts';
import { type Readers, readShownRender } from '../jobs/stored-results.ts';
import type { Page } from '../store/pages.ts';
import { hasEnded } from '../store/queue/jobs.ts';
import { findRender, type StoredRender } from '../store/renders.ts';
import type { Store } from '../store/store.ts';
import type { ShownRender } from '../tasks/remask-tasks.ts';
import type { RenderOutput } from '../tasks/renders/finished-render.ts';
import { type Caller, maySee, refusal } from './auth.ts';
import { MAX_PAGE_MEGABYTES } from './limits.ts';
import { Problem } from './problems.ts';
import { isId } from './schemas/common.ts';
import type { Render } from './schemas/render.ts';

type RenderView = Static<typeof Render>;

export async function requireRender(store: Store, caller: Caller, id: string): Promise<StoredRender> {
  const render = isId(id) ? await findRender(store, id) : undefined;
  if (!render || !maySee(caller, render.projectId))
    throw refusal(caller, `render ${JSON.stringify(id)}`, render?.projectId);
  return render;
}

export async function requireEndedRender(store: Store, caller: Caller, id: string): Promise<StoredRender> {
  const render = await requireRender(store, caller, id);
  const { status } = render.job;
  if (!hasEnded(status)) throw new Problem(409, `Render ${id} is still ${status}. Ask again when it has ended.`);
  return render;
}

function headingOf({ id, job, project, apiVersion, kind, namespace, name, composition }: StoredRender): RenderView {
  const hasSubject = apiVersion !== null && kind !== null && name !== null && composition !== null;
  return {
    id,
    project: project?.name,
    status: job.status,
    createdAt: job.createdAt.toISOString(),
    startedAt: job.startedAt?.toISOString(),
    finishedAt: job.finishedAt?.toISOString(),
    subject: hasSubject ? { apiVersion, kind, namespace: namespace ?? undefined, name, composition } : undefined,
  };
}

/** One at a time, so that only one output is in memory. */
export async function summariesOf(readers: Readers, { items, next }: Page<StoredRender>): Promise<Page<RenderView>> {
  const summaries: RenderView[] = [];
  for (const render of items) summaries.push(await summaryOf(readers, render));
  return { items: summaries, next };
}

async function summaryOf(readers: Readers, render: StoredRender): Promise<RenderView> {
  const error = render.job.error === null ? undefined : (await readShownRender(readers, render)).error;
  return { ...headingOf(render), error, counts: await countsOf(readers.store, render) };
}

/** By the address of an output, which fixes its content. A list is read again and again, and outputs can be large. */
const countsOfOutputs = new LRUCache<string, NonNullable<RenderView['counts']>>({ max: 10_000 });

async function countsOf({ blobs }: Store, { outputBlob }: StoredRender): Promise<RenderView['counts']> {
  if (outputBlob === null) return undefined;
  const known = countsOfOutputs.get(outputBlob);
  if (known) return known;
  const { diagnostics } = JSON.parse(await blobs.read(outputBlob)) as RenderOutput;
  const counts = countBySeverity(diagnostics);
  countsOfOutputs.set(outputBlob, counts);
  return counts;
}

export async function viewOf(readers: Readers, render: StoredRender): Promise<RenderView> {
  return withOutput(render, await readShownRender(readers, render));
}

/** Ends the page early where the results are large. */
export async function viewsOf(readers: Readers, { items, next }: Page<StoredRender>): Promise<Page<RenderView>> {
  const views: RenderView[] = [];
  let characters = 0;
  for (const render of items) {
    if (characters > MAX_PAGE_MEGABYTES * 2 ** 20) return { items: views, next: views.at(-1)?.id ?? null };
    const shown = await readShownRender(readers, render);
    characters += shown.output.length;
    views.push(withOutput(render, shown));
  }
  return { items: views, next };
}

function withOutput(render: StoredRender, { output, error }: Omit<ShownRender, 'trace'>): RenderView {
  const { diagnostics, result } = JSON.parse(output) as RenderView;
  return { ...headingOf(render), error, diagnostics, result };
}
