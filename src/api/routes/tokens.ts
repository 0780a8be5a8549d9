import { type Static, Type } from 'typebox';
import { createToken, listTokens, revokeToken, type StoredToken } from '../../store/tokens.ts';
import { strongestRoleOf } from '../auth.ts';
import { Problem } from '../problems.ts';
import { requireProject } from '../project-views.ts';
import { described, exactly, isId, oneOf, pageOf, pageParameters, pageRequestOf, problems } from '../schemas/common.ts';
import { Me } from '../schemas/people.ts';
import { line, ProjectParams, ROLES, Token } from '../schemas/project.ts';
import type { ApiServices, Scope } from '../scope.ts';

const tags = ['Tokens'];

export function tokenRoutes(scope: Scope, services: ApiServices): void {
  for (const add of [me, create, list, revoke]) add(scope, services);
}

function me(scope: Scope): void {
  const response = { 200: described('Who the token or session stands for.', Me), ...problems };
  const schema = { tags, operationId: 'getMe', summary: "Get the caller's name, role and project", response };
  scope.get('/me', { schema, config: { needsNoRole: true } }, async ({ caller }) => {
    const { name, ownProject, person, isServiceAdmin } = caller;
    const view = { name, role: strongestRoleOf(caller) ?? null, project: ownProject?.name ?? null };
    if (person === undefined) return view;
    const { subject, email, groups, roles } = person;
    return { ...view, person: { subject, email, groups: [...groups], isServiceAdmin, roles } };
  });
}

function create(scope: Scope, { store }: ApiServices): void {
  const schema = {
    tags,
    operationId: 'createToken',
    summary: 'Create a token for a project',
    params: ProjectParams,
    body: exactly({ name: line('Whose it is. Approvals carry this name.', 100), role: oneOf(...ROLES) }),
    response: { 201: described('The token, with its secret.', Token), ...problems },
  };
  scope.post('/projects/:name/tokens', { schema }, async ({ params, body, caller }, reply) => {
    const project = await requireProject(store, caller, params.name);
    const { token, secret } = await createToken(store, {
      projectId: project.id,
      name: body.name.toWellFormed(),
      role: body.role,
    });
    reply.code(201).header('cache-control', 'no-store');
    return { ...viewOf(token), token: secret };
  });
}

function list(scope: Scope, { store }: ApiServices): void {
  const schema = {
    tags,
    operationId: 'listTokens',
    summary: "List a project's tokens",
    params: ProjectParams,
    querystring: exactly(pageParameters),
    response: { 200: pageOf(Token), ...problems },
  };
  scope.get('/projects/:name/tokens', { schema, config: { role: 'admin' } }, async ({ params, query, caller }) => {
    const project = await requireProject(store, caller, params.name);
    const { items, next } = await listTokens(store, project.id, pageRequestOf(query));
    return { items: items.map(viewOf), next };
  });
}

function revoke(scope: Scope, { store }: ApiServices): void {
  const params = Type.Object({ name: Type.String(), id: Type.String() });
  const response = { 200: described('The token, which no longer works.', Token), ...problems };
  const schema = { tags, operationId: 'revokeToken', summary: 'Revoke a token', params, response };
  scope.delete('/projects/:name/tokens/:id', { schema }, async ({ params: { name, id }, caller }) => {
    const project = await requireProject(store, caller, name);
    const token = isId(id) ? await revokeToken(store, project.id, id) : undefined;
    if (!token) throw new Problem(404, `There is no token ${JSON.stringify(id)}.`);
    return viewOf(token);
  });
}

function viewOf({ id, name, role, createdAt, revokedAt }: StoredToken): Static<typeof Token> {
  return { id, name, role, createdAt: createdAt.toISOString(), revokedAt: revokedAt?.toISOString() };
}
