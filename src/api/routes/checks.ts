import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Static, Type } from 'typebox';
import { compareChecks } from '../../store/checks/check-comparisons.ts';
import { getCheck, listChecks, type SubmittedCheck, submitCheck } from '../../store/checks/checks.ts';
import { rerunCheck } from '../../store/checks/reruns.ts';
import { isDefaultBranch } from '../../store/projects.ts';
import { hasEnded } from '../../store/queue/jobs.ts';
import { sidesOfUpload, Upload } from '../check-uploads.ts';
import { checkSummary, requireCheck, sendCheck } from '../check-views.ts';
import { Problem } from '../problems.ts';
import { requireProject } from '../project-views.ts';
import { Check, CheckSummary, CheckView, PullRequest, Trigger, Verdict } from '../schemas/check.ts';
import {
  described,
  exactly,
  IdParams,
  Match,
  pageOf,
  pageParameters,
  pageRequestOf,
  problems,
  shaped,
} from '../schemas/common.ts';
import { ProjectParams } from '../schemas/project.ts';
import { JobStatus } from '../schemas/render.ts';
import type { ApiServices, Scope } from '../scope.ts';
import { idempotencyKeyOf, JobHeaders, requireFreshKey, secondsToWait } from '../started-jobs.ts';

const tags = ['Checks'];
const viewChoice = exactly({ view: Type.Optional(CheckView) });
const started = {
  200: described('The check has ended. Its `status` and `verdict` say how.', Check),
  202: described('The check is stored and will run. `Location` says where to find it.', Check),
  ...problems,
};

export function checkRoutes(scope: Scope, services: ApiServices): void {
  for (const add of [create, list, get, compare, rerun]) add(scope, services);
}

function create(scope: Scope, services: ApiServices): void {
  const { store } = services;
  const schema = {
    tags,
    operationId: 'createCheck',
    summary: 'Check uploaded files',
    params: ProjectParams,
    headers: JobHeaders,
    querystring: viewChoice,
    body: Upload,
    response: started,
  };
  scope.post('/projects/:name/checks', { schema, config: { role: 'submit' } }, async (request, reply) => {
    const project = await requireProject(store, request.caller, request.params.name);
    const { commit, baseCommit, branch, pullRequest, fromFork, folder } = request.body;
    const place = { commit, baseCommit, branch, pullRequest, fromFork, folder, senderId: request.caller.id };
    const sender = { projectId: project.id, callerId: request.caller.id, purpose: 'files' } as const;
    const source = await sidesOfUpload(store, sender, request.body);
    const onDefaultBranch =
      place.pullRequest === undefined && !place.fromFork && isDefaultBranch(project, place.branch);
    const check = { ...place, projectId: project.id, trigger: 'upload', onDefaultBranch, source } as const;
    const submitted = requireFreshKey(await submitCheck(store, check, idempotencyKeyOf(request)));
    await answer(services, request, reply, submitted, request.query.view);
  });
}

function compare(scope: Scope, services: ApiServices): void {
  const { store } = services;
  const schema = {
    tags,
    operationId: 'compareChecks',
    summary: "Compare two checks: what going from another's files to this one's does",
    description: 'The result is a check with the trigger `comparison`. A pair is compared once.',
    params: IdParams,
    headers: Type.Pick(JobHeaders, ['prefer']),
    querystring: viewChoice,
    body: exactly({ base: Type.String({ description: 'The id of a check of the same project.' }) }),
    response: started,
  };
  scope.post('/checks/:id/comparisons', { schema, config: { role: 'read' } }, async (request, reply) => {
    const head = await requireCheck(store, request.caller, request.params.id);
    const base = await requireCheck(store, request.caller, request.body.base);
    if (base.projectId !== head.projectId) throw new Problem(422, 'The checks belong to different projects.');
    const unfetched = [head, base].find(({ headBlob }) => headBlob === null);
    if (unfetched) throw new Problem(409, `The files of check ${unfetched.id} have not been fetched.`);
    await answer(services, request, reply, await compareChecks(store, base, head), request.query.view);
  });
}

function rerun(scope: Scope, services: ApiServices): void {
  const { store } = services;
  const schema = {
    tags,
    operationId: 'rerunCheck',
    summary: "Run a check again, with today's engine and snapshots",
    description: "The result is a new check. One from a webhook is fetched again, and so has today's base.",
    params: IdParams,
    headers: JobHeaders,
    querystring: viewChoice,
    response: started,
  };
  scope.post('/checks/:id/reruns', { schema, config: { role: 'submit' } }, async (request, reply) => {
    const check = await requireCheck(store, request.caller, request.params.id);
    const key = idempotencyKeyOf(request);
    const again = await rerunCheck(store, check, key && `rerun ${check.id} ${key}`);
    if ('obstacle' in again) throw new Problem(409, again.obstacle);
    await answer(services, request, reply, again, request.query.view);
  });
}

async function answer(
  { store, sandbox, queue, watcher }: ApiServices,
  request: FastifyRequest,
  reply: FastifyReply,
  { id, isNew, jobs }: SubmittedCheck,
  view: Static<typeof CheckView> | undefined,
): Promise<void> {
  const seconds = secondsToWait(request);
  queue.offer(jobs);
  await watcher.waitFor(id, seconds);
  const check = await getCheck(store, id);
  reply.code((seconds > 0 || !isNew) && hasEnded(check.job.status) ? 200 : 202).header('location', `/v1/checks/${id}`);
  return sendCheck({ store, sandbox }, reply, check, view);
}

function list(scope: Scope, { store }: ApiServices): void {
  const querystring = exactly({
    branch: Type.Optional(Type.String({ minLength: 1 })),
    commit: Type.Optional(
      shaped('^[0-9a-fA-F]{1,64}$', "a commit's id or its start, in hexadecimal digits", {
        description: 'An id, or its start.',
      }),
    ),
    match: Type.Optional(described('How `branch` is compared.', Match)),
    pullRequest: Type.Optional(PullRequest),
    verdict: Type.Optional(Verdict),
    status: Type.Optional(JobStatus),
    trigger: Type.Optional(described('Comparisons are listed only when they are asked for.', Trigger)),
    ...pageParameters,
  });
  const response = { 200: pageOf(CheckSummary), ...problems };
  const summary = "List a project's checks, without their reports";
  const schema = { tags, operationId: 'listChecks', summary, params: ProjectParams, querystring, response };
  scope.get('/projects/:name/checks', { schema }, async ({ params, query, caller }) => {
    const project = await requireProject(store, caller, params.name);
    const { items, next } = await listChecks(store, project.id, query, pageRequestOf(query));
    return { items: items.map(checkSummary), next };
  });
}

function get(scope: Scope, { store, sandbox, watcher }: ApiServices): void {
  const schema = {
    tags,
    operationId: 'getCheck',
    summary: 'Get a check',
    params: IdParams,
    headers: Type.Pick(JobHeaders, ['prefer']),
    querystring: viewChoice,
    response: { 200: described('The check.', Check), ...problems },
  };
  scope.get('/checks/:id', { schema }, async (request, reply) => {
    let check = await requireCheck(store, request.caller, request.params.id);
    if (!hasEnded(check.job.status) && secondsToWait(request) > 0) {
      await watcher.waitFor(check.id, secondsToWait(request));
      check = await getCheck(store, check.id);
    }
    await sendCheck({ store, sandbox }, reply, check, request.query.view);
  });
}
