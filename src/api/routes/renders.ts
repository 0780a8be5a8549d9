import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Static, Type } from 'typebox';
import { readShownRender } from '../../jobs/stored-results.ts';
import { hasEnded } from '../../store/queue/jobs.ts';
import { listRenders, readRenderInput, submitRender } from '../../store/renders.ts';
import type { RenderInput as TaskInput } from '../../tasks/renders/render-task.ts';
import { projectsOf } from '../auth.ts';
import { Problem } from '../problems.ts';
import { projectIdOf, requireProject } from '../project-views.ts';
import { requireEndedRender, requireRender, summariesOf, viewOf, viewsOf } from '../render-views.ts';
import {
  described,
  exactly,
  IdParams,
  Match,
  Order,
  oneOf,
  pageOf,
  pageParameters,
  pageRequestOf,
  problems,
  textParameter,
} from '../schemas/common.ts';
import { ProjectChoice } from '../schemas/project.ts';
import { JobStatus, Render, RenderInput, Trace, XrChoice } from '../schemas/render.ts';
import type { ApiServices, Scope } from '../scope.ts';
import { idempotencyKeyOf, JobHeaders, requireFreshKey, secondsToWait } from '../started-jobs.ts';
import { bundleOfUpload, STREAM_FILE } from '../uploads.ts';

type Posted = Static<typeof RenderInput>;

const tags = ['Renders'];
const started = {
  200: described('The render has ended. Its `status` says how.', Render),
  202: described('The render is stored and will run. `Location` says where to find it.', Render),
  ...problems,
};

export function renderRoutes(scope: Scope, services: ApiServices): void {
  for (const add of [create, replay, list, get, getInput, getTrace]) add(scope, services);
}

function create(scope: Scope, services: ApiServices): void {
  const stream = Type.String({ description: 'The XR, its Composition and any other manifests, separated by `---`.' });
  const schema = {
    tags,
    operationId: 'createRender',
    summary: 'Render an XR or claim through its Composition',
    headers: JobHeaders,
    querystring: Type.Object({ xr: Type.Optional(XrChoice), project: Type.Optional(ProjectChoice) }),
    body: { content: { 'application/json': { schema: RenderInput }, 'application/yaml': { schema: stream } } },
    response: started,
  };
  scope.post('/renders', { schema, config: { role: 'submit' } }, async (request, reply) => {
    const input = inputOf(request.body as Posted | string | undefined, request.query.xr);
    const projectId = await projectIdOf(services.store, request.caller, request.query.project);
    return start(services, request, reply, input, projectId);
  });
}

function replay(scope: Scope, services: ApiServices): void {
  const summary = "Render a stored input again, on today's engine";
  const schema = {
    tags,
    operationId: 'replayRender',
    summary,
    params: IdParams,
    headers: JobHeaders,
    response: started,
  };
  scope.post('/renders/:id/replays', { schema, config: { role: 'submit' } }, async (request, reply) => {
    const { id, projectId } = await requireRender(services.store, request.caller, request.params.id);
    return start(services, request, reply, await readRenderInput(services.store, id), projectId);
  });
}

async function start(
  { store, sandbox, queue, watcher }: ApiServices,
  request: FastifyRequest,
  reply: FastifyReply,
  input: TaskInput,
  projectId: string | null,
): Promise<Static<typeof Render>> {
  const job = requireFreshKey(
    await submitRender(store, input, { projectId, idempotencyKey: idempotencyKeyOf(request) }),
  );
  const seconds = secondsToWait(request);
  if (job.isNew) queue.offer([{ id: job.id, kind: 'render', projectId }]);
  await watcher.waitFor(job.id, seconds);

  const render = await requireRender(store, request.caller, job.id);
  reply.code((seconds > 0 || !job.isNew) && hasEnded(render.job.status) ? 200 : 202);
  reply.header('location', `/v1/renders/${job.id}`);
  return viewOf({ store, sandbox }, render);
}

function inputOf(body: Posted | string | undefined, xrInQuery: string | undefined): TaskInput {
  if (body === undefined || body === '') throw new Problem(400, 'The body is empty. Send an XR and its Composition.');
  const posted: Posted = typeof body === 'string' ? { files: { [STREAM_FILE]: body } } : body;
  const bundle = bundleOfUpload(posted.files);
  if (bundle.size === 0) throw new Problem(400, 'There are no files. Send at least an XR and its Composition.');
  return { bundle, options: { xr: posted.xr ?? xrInQuery, context: posted.context } };
}

function list(scope: Scope, { store, sandbox }: ApiServices): void {
  const querystring = exactly({
    project: Type.Optional(ProjectChoice),
    status: Type.Optional(JobStatus),
    kind: textParameter('The kind of the XR or claim.'),
    namespace: textParameter('Its namespace.'),
    name: textParameter('Its name.'),
    composition: textParameter('The name of the Composition.'),
    match: Type.Optional(described('How those four are compared.', Match)),
    like: textParameter('The id of a render. Lists those of the same XR in the same project.'),
    order: Type.Optional(Order),
    view: Type.Optional(described('`summary` leaves out `result` and `diagnostics`.', oneOf('full', 'summary'))),
    ...pageParameters,
  });
  const response = { 200: pageOf(Render), ...problems };
  const schema = { tags, operationId: 'listRenders', summary: 'List renders', querystring, response };
  scope.get('/renders', { schema }, async ({ query, caller }) => {
    const projectIds =
      query.project === undefined ? projectsOf(caller) : [(await requireProject(store, caller, query.project)).id];
    const like = query.like === undefined ? undefined : await requireRender(store, caller, query.like);
    const { items, next } = await listRenders(store, { ...query, projectIds, like }, pageRequestOf(query));
    return (query.view === 'summary' ? summariesOf : viewsOf)({ store, sandbox }, { items, next });
  });
}

function get(scope: Scope, { store, sandbox }: ApiServices): void {
  const response = { 200: described('The render.', Render), ...problems };
  const schema = { tags, operationId: 'getRender', summary: 'Get a render', params: IdParams, response };
  scope.get('/renders/:id', { schema }, async ({ params, caller }) =>
    viewOf({ store, sandbox }, await requireRender(store, caller, params.id)),
  );
}

function getInput(scope: Scope, { store, sandbox }: ApiServices): void {
  const response = { 200: described('What was posted, masked.', RenderInput), ...problems };
  const schema = { tags, operationId: 'getRenderInput', summary: "Get a render's input", params: IdParams, response };
  scope.get('/renders/:id/input', { schema }, async ({ params, caller }) => {
    // Until it has run, nobody knows which of its values end up in a Secret.
    const { id, projectId, unmaskedBlob } = await requireEndedRender(store, caller, params.id);
    const unmasked = unmaskedBlob === null ? undefined : await store.blobs.read(unmaskedBlob);
    return sandbox.for(projectId).run('maskInput', { ...(await readRenderInput(store, id)), unmasked });
  });
}

function getTrace(scope: Scope, { store, sandbox }: ApiServices): void {
  const response = { 200: described('What each step did, masked.', Trace), ...problems };
  const schema = { tags, operationId: 'getRenderTrace', summary: "Get a render's trace", params: IdParams, response };
  scope.get('/renders/:id/trace', { schema }, async ({ params, caller }) => {
    const render = await requireEndedRender(store, caller, params.id);
    const steps = await (await readShownRender({ store, sandbox }, render)).trace();
    return { steps: JSON.parse(steps) as Static<typeof Trace>['steps'] };
  });
}
