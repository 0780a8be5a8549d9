import type { Static } from 'typebox';
import type * as schemas from '../../api/schemas/project.ts';
import { table } from '../answers.ts';
import { projectRoute, type ServerClient } from '../server-client.ts';

export interface TokenFlags {
  readonly project?: string;
}

type Token = Static<typeof schemas.Token>;

const routeOf = async (client: ServerClient, { project }: TokenFlags): Promise<string> =>
  `${await projectRoute(client, project)}/tokens`;

export async function create(
  client: ServerClient,
  name: string,
  flags: TokenFlags & { role: string },
): Promise<string> {
  const { token } = await client.post<Required<Token>>(await routeOf(client, flags), {
    body: { name, role: flags.role },
  });
  return token;
}

export async function list(client: ServerClient, flags: TokenFlags): Promise<string> {
  const tokens = await client.list<Token>(await routeOf(client, flags));
  return table([
    ['ID', 'NAME', 'ROLE', 'CREATED', 'REVOKED'],
    ...tokens.map(({ id, name, role, createdAt, revokedAt = '' }) => [id, name, role, createdAt, revokedAt]),
  ]);
}

export async function revoke(client: ServerClient, nameOrId: string, flags: TokenFlags): Promise<string> {
  const route = await routeOf(client, flags);
  const found = (await client.list<Token>(route)).filter(({ id, name }) => id === nameOrId || name === nameOrId);
  const valid = found.filter(({ revokedAt }) => revokedAt === undefined);
  const [token, another] = valid;
  if (found.length === 0) throw new Error(`the project has no token ${JSON.stringify(nameOrId)}`);
  if (token === undefined) return 'It was revoked already.';
  if (another)
    throw new Error(`several tokens have that name. Give one of their ids: ${valid.map(({ id }) => id).join(', ')}`);
  await client.delete(`${route}/${token.id}`);
  return `Revoked ${token.name}.`;
}
