import type { Static } from 'typebox';
import { parseWho } from '../../api/people/who.ts';
import type * as schemas from '../../api/schemas/people.ts';
import { table } from '../answers.ts';
import { projectRoute, type ServerClient } from '../server-client.ts';

export interface MemberFlags {
  readonly project?: string;
}

type Member = Static<typeof schemas.Member>;

const routeOf = async (client: ServerClient, { project }: MemberFlags): Promise<string> =>
  `${await projectRoute(client, project)}/members`;

export async function add(client: ServerClient, who: string, flags: MemberFlags & { role: string }): Promise<string> {
  const member = await client.post<Member>(await routeOf(client, flags), { body: { who, role: flags.role } });
  return `${member.who} has the role ${member.role}.`;
}

export async function list(client: ServerClient, flags: MemberFlags): Promise<string> {
  const members = await client.list<Member>(await routeOf(client, flags));
  return table([
    ['WHO', 'ROLE', 'GIVEN BY', 'SINCE'],
    ...members.map(({ who, role, givenBy, createdAt }) => [who, role, givenBy, createdAt]),
  ]);
}

export async function remove(client: ServerClient, who: string, flags: MemberFlags): Promise<string> {
  const route = await routeOf(client, flags);
  const found = (await client.list<Member>(route)).filter((member) => member.who === parseWho(who));
  if (found.length === 0) throw new Error(`the project has no member ${JSON.stringify(who)}`);
  for (const { id } of found) await client.delete(`${route}/${id}`);
  return `Removed ${who}.`;
}
