import { randomBytes } from 'node:crypto';
import { requireCurrent } from '../encryption-key.ts';
import { newIdentity } from '../ids.ts';
import type { Store } from '../store.ts';

/** What the provider said of someone when they signed in. The issuer and subject are who they are. */
export interface Person {
  readonly issuer: string;
  readonly subject: string;
  /** Anyone may be able to choose theirs, so it grants nothing. */
  readonly name?: string;
  /** Only if the provider has verified it. */
  readonly email?: string;
  readonly groups: readonly string[];
}

const hashOf = ({ cipher }: Store, secret: string): string => cipher.hash(`session ${secret}`);

/** Gives the secret for the cookie, which is not stored. */
export async function startSession(store: Store, person: Person, seconds: number): Promise<string> {
  const secret = randomBytes(32).toString('base64url');
  const { id } = newIdentity();
  const data = {
    id,
    hash: hashOf(store, secret),
    sealedPerson: store.cipher.seal(id, JSON.stringify(person)),
    expiresAt: new Date(Date.now() + seconds * 1000),
  };
  await deleteExpiredSessions(store);
  await store.prisma.$transaction(async (transaction) => {
    await transaction.signIn.createMany({ data });
    // After the write, which a rotation waits for. Nobody could read what the old key sealed.
    await requireCurrent(store.cipher, transaction);
  });
  return secret;
}

export async function findSignedIn(store: Store, secret: string): Promise<Person | undefined> {
  const where = { hash: hashOf(store, secret), expiresAt: { gt: new Date() } };
  const session = await store.prisma.signIn.findUnique({ where });
  if (session) return JSON.parse(store.cipher.open(session.id, session.sealedPerson)) as Person;
  // With an old key no session is found, which must not be taken for one that has ended.
  await requireCurrent(store.cipher, store.prisma);
  return undefined;
}

export async function endSession(store: Store, secret: string): Promise<void> {
  await store.prisma.signIn.deleteMany({ where: { hash: hashOf(store, secret) } });
}

export async function deleteExpiredSessions({ prisma }: Store): Promise<void> {
  await prisma.signIn.deleteMany({ where: { expiresAt: { lte: new Date() } } });
}
