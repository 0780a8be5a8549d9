import { type Static, Type } from 'typebox';
import { listMembers, removeMember, type StoredMember, saveMember } from '../../store/people/members.ts';
import { parseWho, WHO_FORMS } from '../people/who.ts';
import { Problem } from '../problems.ts';
import { requireProject } from '../project-views.ts';
import { described, exactly, isId, pageOf, pageParameters, pageRequestOf, problems } from '../schemas/common.ts';
import { Member, MemberRole } from '../schemas/people.ts';
import { line, ProjectParams } from '../schemas/project.ts';
import type { ApiServices, Scope } from '../scope.ts';

const tags = ['Members'];
const route = '/projects/:name/members';

export function memberRoutes(scope: Scope, services: ApiServices): void {
  for (const add of [save, list, remove]) add(scope, services);
}

function save(scope: Scope, { store, signIn }: ApiServices): void {
  const who = line(`Who has the role when they sign in: ${WHO_FORMS}.`, 500);
  const schema = {
    tags,
    operationId: 'saveMember',
    summary: 'Give a person or group a role in a project, in place of any that they had',
    params: ProjectParams,
    body: exactly({ who, role: MemberRole }),
    response: { 200: described('The member.', Member), ...problems },
  };
  scope.post(route, { schema }, async ({ params, body, caller }) => {
    const { id: projectId } = await requireProject(store, caller, params.name);
    const spelled = parseWho(body.who);
    if (spelled === undefined) throw new Problem(400, `A member is ${WHO_FORMS}.`);
    const issuer = spelled.startsWith('subject:') ? signIn?.issuer : '';
    if (issuer === undefined)
      throw new Problem(409, 'A subject belongs to a provider. Set CROSSCHECK_OIDC_ISSUER first.');
    return viewOf(await saveMember(store, { projectId, who: spelled, issuer, role: body.role, givenBy: caller.name }));
  });
}

function list(scope: Scope, { store }: ApiServices): void {
  const schema = {
    tags,
    operationId: 'listMembers',
    summary: "List a project's members",
    params: ProjectParams,
    querystring: exactly(pageParameters),
    response: { 200: pageOf(Member), ...problems },
  };
  scope.get(route, { schema, config: { role: 'admin' } }, async ({ params, query, caller }) => {
    const project = await requireProject(store, caller, params.name);
    const { items, next } = await listMembers(store, project.id, pageRequestOf(query));
    return { items: items.map(viewOf), next };
  });
}

function remove(scope: Scope, { store }: ApiServices): void {
  const params = Type.Object({ name: Type.String(), id: Type.String() });
  const response = { 200: described('The member, whose role has ended.', Member), ...problems };
  const schema = { tags, operationId: 'removeMember', summary: "End a member's role", params, response };
  scope.delete(`${route}/:id`, { schema }, async ({ params: { name, id }, caller }) => {
    const project = await requireProject(store, caller, name);
    const member = isId(id) ? await removeMember(store, project.id, id) : undefined;
    if (!member) throw new Problem(404, `There is no member ${JSON.stringify(id)}.`);
    return viewOf(member);
  });
}

function viewOf({ id, who, issuer, role, givenBy, createdAt }: StoredMember): Static<typeof Member> {
  return { id, who, issuer: issuer || undefined, role, givenBy, createdAt: createdAt.toISOString() };
}
