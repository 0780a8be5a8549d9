import type { Member } from '../generated/client.ts';
import { newIdentity } from '../ids.ts';
import { type Page, type PageRequest, readPage } from '../pages.ts';
import type { Store } from '../store.ts';

export type StoredMember = Member;
export type Membership = Pick<Member, 'role'> & { readonly project: { readonly id: string; readonly name: string } };

/** Replaces any role that this member had. */
export function saveMember({ prisma }: Store, member: Omit<Member, 'id' | 'createdAt'>): Promise<Member> {
  const { who, issuer, projectId, role, givenBy } = member;
  const identity = newIdentity();
  return prisma.member.upsert({
    where: { who_issuer_projectId: { who, issuer, projectId } },
    create: { ...identity, ...member },
    update: { role, givenBy, createdAt: identity.createdAt },
  });
}

export function listMembers({ prisma }: Store, projectId: string, page: PageRequest): Promise<Page<Member>> {
  return readPage(page, (query) => prisma.member.findMany({ ...query, where: { ...query.where, projectId } }));
}

export async function removeMember({ prisma }: Store, projectId: string, id: string): Promise<Member | undefined> {
  const member = await prisma.member.findUnique({ where: { id, projectId } });
  await prisma.member.deleteMany({ where: { id, projectId } });
  return member ?? undefined;
}

/** The roles that any of a person's names has. A project can come several times. */
export function membershipsOf({ prisma }: Store, issuer: string, names: string[]): Promise<Membership[]> {
  return prisma.member.findMany({
    where: { who: { in: names }, issuer: { in: ['', issuer] }, project: { deletedAt: null } },
    select: { role: true, project: { select: { id: true, name: true } } },
  });
}
