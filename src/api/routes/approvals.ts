import { Type } from 'typebox';
import { ForgeError } from '../../forges/errors.ts';
import { selfApprovalRefusal } from '../../jobs/forge/self-approval.ts';
import { approve, listApprovals } from '../../store/approvals/approvals.ts';
import { getCheck } from '../../store/checks/checks.ts';
import { approvalView, requireCheck, requireReport, sendCheck } from '../check-views.ts';
import { Problem } from '../problems.ts';
import { requireProject } from '../project-views.ts';
import { Approval, Check, CheckView } from '../schemas/check.ts';
import { described, exactly, IdParams, pageOf, pageParameters, pageRequestOf, problems } from '../schemas/common.ts';
import { ProjectParams } from '../schemas/project.ts';
import type { ApiServices, Scope } from '../scope.ts';

const tags = ['Approvals'];

export function approvalRoutes(scope: Scope, services: ApiServices): void {
  for (const add of [create, list]) add(scope, services);
}

function create(scope: Scope, { store, sandbox, queue }: ApiServices): void {
  const schema = {
    tags,
    operationId: 'approveCheck',
    summary: 'Approve groups of a check',
    params: IdParams,
    querystring: exactly({ view: Type.Optional(CheckView) }),
    body: exactly({
      fingerprints: Type.Optional(Type.Array(Type.String(), { minItems: 1, description: 'Without it, every group.' })),
      reason: Type.Optional(Type.String({ maxLength: 2000 })),
    }),
    response: { 200: described('The check, with its new verdict.', Check), ...problems },
  };
  scope.post('/checks/:id/approvals', { schema, config: { role: 'approve' } }, async (request, reply) => {
    const { caller, body } = request;
    const check = await requireCheck(store, caller, request.params.id);
    const { verdict, groups } = await (await requireReport({ store, sandbox }, check)).overview();
    if (check.trigger === 'comparison') throw new Problem(409, 'A comparison holds nothing, so it cannot be approved.');
    if (verdict === 'failed') throw new Problem(409, 'A failed check cannot be approved. Mend the failure first.');
    const known = new Set(groups.map(({ fingerprint }) => fingerprint));
    const stranger = body.fingerprints?.find((fingerprint) => !known.has(fingerprint));
    if (stranger !== undefined) {
      throw new Problem(422, `No group of this check has the fingerprint ${JSON.stringify(stranger.slice(0, 64))}.`);
    }
    const ownChange = await selfApprovalRefusal(store, check, caller.name).catch((error: unknown) => {
      throw error instanceof ForgeError
        ? new Problem(502, `Cannot tell who you are on the forge. ${error.message}`)
        : error;
    });
    if (ownChange !== undefined) throw new Problem(403, ownChange);
    const fingerprints = body.fingerprints && [...new Set(body.fingerprints)];
    queue.offer(await approve(store, check, { fingerprints, reason: body.reason, approver: caller.name }));
    await sendCheck({ store, sandbox }, reply, await getCheck(store, check.id), request.query.view);
  });
}

function list(scope: Scope, { store }: ApiServices): void {
  const schema = {
    tags,
    operationId: 'listApprovals',
    summary: "List a project's approvals",
    params: ProjectParams,
    querystring: exactly(pageParameters),
    response: { 200: pageOf(Approval), ...problems },
  };
  scope.get('/projects/:name/approvals', { schema }, async ({ params, query, caller }) => {
    const project = await requireProject(store, caller, params.name);
    const { items, next } = await listApprovals(store, project.id, pageRequestOf(query));
    return { items: items.map(approvalView), next };
  });
}
