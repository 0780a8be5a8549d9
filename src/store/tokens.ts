import { randomBytes } from 'node:crypto';
import { requireCurrent } from './encryption-key.ts';
import type { Token } from './generated/client.ts';
import { newIdentity } from './ids.ts';
import { type Page, type PageRequest, readPage } from './pages.ts';
import { type JoinedProject, joinedProject } from './projects.ts';
import type { Store } from './store.ts';

export type StoredToken = Token;

/** Lets secret scanners, and people, tell what they have found. */
const PREFIX = 'crosscheck_';

const hashOf = ({ cipher }: Store, secret: string): string => cipher.hash(`token ${secret}`);

/** The secret is not stored, so this is the only time that it is known. */
export async function createToken(
  store: Store,
  fields: Pick<Token, 'projectId' | 'name' | 'role'>,
): Promise<{ token: Token; secret: string }> {
  const secret = PREFIX + randomBytes(32).toString('hex');
  const data = { ...newIdentity(), ...fields, hash: hashOf(store, secret) };
  const token = await store.prisma.$transaction(async (transaction) => {
    const created = await transaction.token.create({ data });
    // After the write, which a rotation waits for. A hash under the old key would never be found.
    await requireCurrent(store.cipher, transaction);
    return created;
  });
  return { token, secret };
}

export async function findValidToken(
  store: Store,
  secret: string,
): Promise<(Token & { project: JoinedProject }) | undefined> {
  const where = { hash: hashOf(store, secret), revokedAt: null };
  const token = await store.prisma.token.findUnique({ where, include: { project: joinedProject } });
  // With an old key no token is found, which must not be taken for a wrong token.
  if (token === null) await requireCurrent(store.cipher, store.prisma);
  return token ?? undefined;
}

export function listTokens({ prisma }: Store, projectId: string, page: PageRequest): Promise<Page<Token>> {
  return readPage(page, (query) => prisma.token.findMany({ ...query, where: { ...query.where, projectId } }));
}

export async function revokeToken({ prisma }: Store, projectId: string, id: string): Promise<Token | undefined> {
  await prisma.token.updateMany({ where: { id, projectId, revokedAt: null }, data: { revokedAt: new Date() } });
  return (await prisma.token.findUnique({ where: { id, projectId } })) ?? undefined;
}
