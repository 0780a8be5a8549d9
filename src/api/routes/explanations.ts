import { type Static, Type } from 'typebox';
import { readRenderInput } from '../../store/renders.ts';
import { Problem } from '../problems.ts';
import { requireEndedRender } from '../render-views.ts';
import { described, exactly, IdParams, problems, textParameter } from '../schemas/common.ts';
import { Explanation } from '../schemas/explanation.ts';
import { FileCoverage, NestedRender } from '../schemas/render.ts';
import type { ApiServices, Scope } from '../scope.ts';

export function explanationRoutes(scope: Scope, services: ApiServices): void {
  for (const add of [getExplanation, getNested, getCoverage]) add(scope, services);
}

function getExplanation(scope: Scope, { store, sandbox, functions }: ApiServices): void {
  const schema = {
    tags: ['Renders'],
    operationId: 'getRenderExplanation',
    summary: 'Explain a render',
    params: IdParams,
    querystring: exactly({
      nested: textParameter('The key of a nested XR, to explain in place of the outermost.'),
      resource: textParameter('The key of the one composed resource to report on.'),
      field: textParameter('A field of that resource, or else of the XR, such as `spec.forProvider.region`.'),
    }),
    response: { 200: described('What each step did and which line set the field, masked.', Explanation), ...problems },
  };
  scope.get('/renders/:id/explanation', { schema }, async ({ params, caller, query: { nested, ...question } }) => {
    const { id, projectId } = await requireEndedRender(store, caller, params.id);
    const input = await readRenderInput(store, id);
    const answer = await sandbox.for(projectId).run('explain', { ...input, settings: functions, question, nested });
    if ('refusal' in answer) throw new Problem(422, answer.refusal);
    return answer.explanation as Static<typeof Explanation>;
  });
}

function getNested(scope: Scope, { store, sandbox, functions }: ApiServices): void {
  const items = Type.Array(NestedRender, { description: 'Parents come first.' });
  const schema = {
    tags: ['Renders'],
    operationId: 'listNestedRenders',
    summary: 'Render the XRs that a render composes',
    params: IdParams,
    response: { 200: described('The first reconcile of each nested XR, masked.', Type.Object({ items })), ...problems },
  };
  scope.get('/renders/:id/nested', { schema }, async ({ params, caller }) => {
    const { id, projectId } = await requireEndedRender(store, caller, params.id);
    const nested = await sandbox
      .for(projectId)
      .run('nested', { ...(await readRenderInput(store, id)), settings: functions });
    return { items: nested as Static<typeof items> };
  });
}

function getCoverage(scope: Scope, { store, sandbox, functions }: ApiServices): void {
  const items = Type.Array(FileCoverage);
  const schema = {
    tags: ['Renders'],
    operationId: 'getRenderCoverage',
    summary: 'List the lines of code that a render and its nested XRs ran',
    params: IdParams,
    response: {
      200: described('Each file with code that a built-in function was given.', Type.Object({ items })),
      ...problems,
    },
  };
  scope.get('/renders/:id/coverage', { schema }, async ({ params, caller }) => {
    const { id, projectId } = await requireEndedRender(store, caller, params.id);
    const input = await readRenderInput(store, id);
    return {
      items: (await sandbox.for(projectId).run('linesRun', { ...input, settings: functions })) as Static<typeof items>,
    };
  });
}
