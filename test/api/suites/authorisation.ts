import { describe, expect, it } from 'vitest';
import { newProject } from '../../support/projects.ts';
import { adminToken } from '../../support/service.ts';
import { furnishedProject, operations, send } from './operations.ts';

const ROLES = ['snapshot', 'read', 'submit', 'approve', 'admin'];

/** Who may do what, weakest first. A new operation fails the test until it is here. */
const ALLOWED = {
  anyone: ['getHealth', 'getReadiness', 'getMetrics', 'receiveWebhook'],
  read: [
    'getMe',
    'listProjects',
    'getProject',
    'listSnapshots',
    'listApprovals',
    'getTimeline',

    'listRenders',
    'getRender',
    'getRenderInput',
    'getRenderTrace',
    'getRenderCoverage',
    'getRenderExplanation',
    'listNestedRenders',
    'getCheckFindings',
    'listComparisons',
    'getComparison',
    'createComparison',
    'listChecks',
    'getCheck',
    'getCheckReport',
    'getCheckCase',
    'listCheckDeliveries',
    'compareChecks',
  ],
  submit: ['createRender', 'replayRender', 'createCheck', 'rerunCheck', 'findMissingUploads', 'createUploads'],
  approve: ['approveCheck', 'withdrawApprovals'],
  admin: [
    'createSnapshot',
    'createPackedSnapshot',
    'updateProject',
    'listTokens',
    'createToken',
    'listMembers',
    'saveMember',
    'removeMember',
    'revokeToken',
    'deleteSnapshots',
    'testConnection',
  ],
  service: ['createProject', 'deleteProject', 'registerWebhook'],
};

/** The role `snapshot` stands beside the others, and may do only this. */
const OF_SNAPSHOTS = ['getMe', 'createSnapshot', 'createPackedSnapshot', 'listSnapshots'];

/** They name no project, so they answer any token, about its own. */
const OF_THE_CALLER = ['getMe', 'listProjects', 'listRenders', 'listComparisons'];

export function describeAuthorisation(service) {
  describe('every operation', () => {
    it('has a stated role', () => {
      const stated = Object.values(ALLOWED).flat();
      expect(new Set(stated)).toEqual(new Set(operations.map(({ operationId }) => operationId)));
    });

    it("refuses no token, a wrong or revoked one, a weaker role and another project's admin", async () => {
      await expectRights(service, async (project) => {
        const revoked = await project.token('admin');
        await service.api.request('DELETE', `${project.route}/tokens/${revoked.id}`);
        const stranger = await (await newProject(service)).token('admin');
        const tokens = { none: {}, wrong: 'wrong', revoked: revoked.token, stranger: stranger.token };
        for (const role of ROLES) tokens[role] = (await project.token(role)).token;
        return { ...tokens, service: adminToken };
      });
    });
  });
}

/** Sends every operation as each caller of a project: a token or a session's headers, by its role or kind. */
export async function expectRights(service, callersOf) {
  const { project, exampleOf } = await furnishedProject(service);
  const callers = await callersOf(project);
  for (const operation of operations) {
    const { operationId } = operation;
    const answers = {};
    for (const [caller, credentials] of Object.entries(callers)) {
      const { status, text } = await send(service, credentials, operation, exampleOf(operation));
      answers[caller] = status < 300 ? 'done' : status;
      if (['stranger', 'roleless'].includes(caller) && status < 300 && text.includes(project.name))
        answers[caller] = 'leaked';
    }
    const expected = Object.keys(callers).map((caller) => [caller, expectedFor(caller, operationId)]);
    expect.soft(answers, operationId).toEqual(Object.fromEntries(expected));
  }
}

function expectedFor(caller, operationId) {
  const levels = Object.keys(ALLOWED);
  const needed = levels.find((level) => ALLOWED[level].includes(operationId));
  if (needed === 'anyone') return 'done';
  if (caller === 'stranger') {
    if (OF_THE_CALLER.includes(operationId)) return 'done';
    return needed === 'service' ? 403 : 404;
  }
  if (caller === 'roleless') return operationId === 'getMe' ? 'done' : 403;
  if (caller === 'snapshot') return OF_SNAPSHOTS.includes(operationId) ? 'done' : 403;
  if (!levels.includes(caller)) return 401;
  return levels.indexOf(caller) < levels.indexOf(needed) ? 403 : 'done';
}
