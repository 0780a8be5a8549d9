import { type Static, Type } from 'typebox';
import { type Readers, readShownComparison } from '../../jobs/stored-results.ts';
import {
  findComparison,
  listComparisons,
  type StoredComparison,
  saveComparison,
} from '../../store/checks/comparisons.ts';
import type { Store } from '../../store/store.ts';
import { type Caller, maySee, projectsOf, refusal } from '../auth.ts';
import { Problem } from '../problems.ts';
import { requireEndedRender } from '../render-views.ts';
import {
  described,
  exactly,
  Id,
  IdParams,
  isId,
  pageOf,
  pageParameters,
  pageRequestOf,
  problems,
} from '../schemas/common.ts';
import { Comparison } from '../schemas/comparison.ts';
import type { ApiServices, Scope } from '../scope.ts';

type ComparisonView = Static<typeof Comparison>;

const tags = ['Comparisons'];

export function comparisonRoutes(scope: Scope, services: ApiServices): void {
  for (const add of [create, list, get]) add(scope, services);
}

function create(scope: Scope, { store, sandbox }: ApiServices): void {
  const side = Type.String({ description: 'The id of a render that succeeded.' });
  const schema = {
    tags,
    operationId: 'createComparison',
    summary: 'Compare two renders',
    body: exactly({ base: side, head: side }),
    response: {
      200: described('This pair was compared before.', Comparison),
      201: described('The new comparison.', Comparison),
      ...problems,
    },
  };
  scope.post('/comparisons', { schema, config: { role: 'read' } }, async ({ body, caller }, reply) => {
    const base = await comparableSide(store, caller, body.base);
    const head = await comparableSide(store, caller, body.head);
    const pair = { baseId: base.id, headId: head.id };
    let comparison = await findComparison(store, pair);
    if (!comparison) {
      const sides = { base: await store.blobs.read(base.realBlob), head: await store.blobs.read(head.realBlob) };
      const projectId = base.projectId === head.projectId ? head.projectId : null;
      comparison = await saveComparison(store, pair, projectId, await sandbox.for(projectId).run('compare', sides));
      reply.code(201);
    }
    reply.header('location', `/v1/comparisons/${comparison.id}`);
    return viewOf({ store, sandbox }, comparison);
  });
}

function list(scope: Scope, { store, sandbox }: ApiServices): void {
  const filters = { base: Type.Optional(Id), head: Type.Optional(Id) };
  const querystring = exactly({ ...filters, ...pageParameters });
  const response = { 200: pageOf(Comparison), ...problems };
  const schema = { tags, operationId: 'listComparisons', summary: 'List comparisons', querystring, response };
  scope.get('/comparisons', { schema }, async ({ query, caller }) => {
    const { items, next } = await listComparisons(
      store,
      { baseId: query.base, headId: query.head, projectIds: projectsOf(caller) },
      pageRequestOf(query),
    );
    return { items: await Promise.all(items.map((comparison) => viewOf({ store, sandbox }, comparison))), next };
  });
}

function get(scope: Scope, { store, sandbox }: ApiServices): void {
  const response = { 200: described('The comparison.', Comparison), ...problems };
  const schema = { tags, operationId: 'getComparison', summary: 'Get a comparison', params: IdParams, response };
  scope.get('/comparisons/:id', { schema }, async ({ params: { id }, caller }) => {
    const comparison = isId(id) ? await findComparison(store, { id }) : undefined;
    if (!comparison || !maySee(caller, comparison.projectId))
      throw refusal(caller, `comparison ${JSON.stringify(id)}`, comparison?.projectId);
    return viewOf({ store, sandbox }, comparison);
  });
}

async function comparableSide(
  store: Store,
  caller: Caller,
  wanted: string,
): Promise<{ id: string; projectId: string | null; realBlob: string }> {
  const { id, projectId, job, unmaskedBlob, outputBlob } = await requireEndedRender(store, caller, wanted);
  const realBlob = unmaskedBlob ?? outputBlob;
  if (job.status === 'failed' || realBlob === null) {
    throw new Problem(422, `Render ${id} failed, so it has no result to compare.`);
  }
  return { id, projectId, realBlob };
}

async function viewOf(readers: Readers, comparison: StoredComparison): Promise<ComparisonView> {
  const { id, baseId, headId, createdAt } = comparison;
  const { changes, composite } = JSON.parse(await readShownComparison(readers, comparison)) as ComparisonView;
  return { id, base: baseId, head: headId, createdAt: createdAt.toISOString(), changes, composite };
}
