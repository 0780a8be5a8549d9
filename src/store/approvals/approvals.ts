import { compareBytewise } from '../../manifests/json.ts';
import { groupBy } from '../../support/group-by.ts';
import { columnText } from '../database/column-text.ts';
import type { Transaction } from '../database/database.ts';
import { addDelivery } from '../deliveries.ts';
import type { Approval, Check } from '../generated/client.ts';
import { newIdentity } from '../ids.ts';
import { type Page, type PageRequest, readPage } from '../pages.ts';
import type { JobRef } from '../queue/jobs.ts';
import type { Store } from '../store.ts';
import { usesOf } from './claims.ts';
import { afterUse, sourceOf } from './scope.ts';

export type StoredApproval = Approval;

export interface Consent {
  /** Without it, every group that needs approval. */
  readonly fingerprints?: string[];
  readonly approver: string;
  readonly reason?: string;
}

const UNUSED = { pullRequest: null, landedCommit: null, landedOn: null };

/** Records the groups of a check that need approval, and gives them the approvals that hold already. */
export async function openGates(
  transaction: Transaction,
  check: Check,
  fingerprints: readonly string[],
): Promise<void> {
  await takeTurn(transaction, check.projectId);
  const data = fingerprints.map((fingerprint) => ({ checkId: check.id, fingerprint }));
  await transaction.gate.createMany({ data, skipDuplicates: true });
  await applyApprovals(transaction, check);
}

/**
 * Approves groups of a check, and of its twins: other checks of its commit, and later ones of the same change. For a
 * group that is approved already, another name or reason is recorded beside the first.
 */
export function approve({ prisma }: Store, check: Check, consent: Consent): Promise<JobRef[]> {
  const { id: checkId, projectId, commit, branch } = check;
  return prisma.$transaction(async (transaction) => {
    await takeTurn(transaction, projectId);
    const wanted = consent.fingerprints && { in: consent.fingerprints };
    const gates = await transaction.gate.findMany({
      where: { checkId, fingerprint: wanted },
      include: { approval: { include: { seconds: true } } },
    });
    const given = { approver: consent.approver, reason: consent.reason && columnText(consent.reason, 2000) };
    const saysSame = ({ approver, reason }: Approval): boolean =>
      approver === given.approver && (!given.reason || reason === given.reason);
    const fresh = gates.filter(({ approval }) => !approval || ![approval, ...approval.seconds].some(saysSame));
    const scope = {
      projectId,
      checkId,
      commit,
      branch,
      ...afterUse({ ...UNUSED, follows: sourceOf(check) }, check, new Date()),
    };
    await transaction.approval.createMany({
      data: fresh.map(({ fingerprint, approvalId }) => ({
        ...newIdentity(),
        ...given,
        ...scope,
        fingerprint,
        firstId: approvalId,
      })),
    });

    const fingerprints = fresh.filter(({ approval }) => !approval).map(({ fingerprint }) => fingerprint);
    const waiting = await transaction.check.findMany({
      where: {
        projectId,
        gates: { some: { approvalId: null, fingerprint: { in: fingerprints } } },
        OR: [{ id: { gte: checkId } }, ...(commit === null ? [] : [{ commit }])],
      },
      orderBy: { id: 'asc' },
    });
    const deliveries: JobRef[] = [];
    for (const twin of waiting) {
      const hasChanged = await applyApprovals(transaction, twin);
      if (hasChanged && twin.eventBlob !== null) deliveries.push(await addDelivery(transaction, twin));
    }
    const isOnlySeconded = fresh.length > 0 && fingerprints.length === 0;
    if (isOnlySeconded && check.eventBlob !== null) deliveries.push(await addDelivery(transaction, check));
    return deliveries;
  });
}

/** Otherwise a check that ends while its twin is being approved could miss the approval. */
export async function takeTurn(transaction: Transaction, projectId: string): Promise<void> {
  await transaction.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${projectId}, 0))`;
}

/** Gives whether any group was approved. */
async function applyApprovals(transaction: Transaction, check: Check): Promise<boolean> {
  const now = new Date();
  const gates = await transaction.gate.findMany({ where: { checkId: check.id, approvalId: null } });
  const candidates = await transaction.approval.findMany({
    where: {
      projectId: check.projectId,
      firstId: null,
      withdrawnAt: null,
      fingerprint: { in: gates.map(({ fingerprint }) => fingerprint) },
    },
    orderBy: { id: 'asc' },
  });
  const useOf = await usesOf(transaction, candidates, check, now);
  const newest = new Map(
    candidates.filter(({ id }) => useOf.has(id)).map((approval) => [approval.fingerprint, approval]),
  );
  if (newest.size === 0) return false;

  const uses = [...newest.values()].map((approval) => ({ id: approval.id, data: afterUse(approval, check, now) }));
  const followed = uses.filter(({ id }) => useOf.get(id) === 'follows');
  for (const alike of groupBy(followed, ({ data }) => JSON.stringify(data)).values()) {
    const where = { id: { in: alike.map(({ id }) => id) } };
    await transaction.approval.updateMany({ where, data: alike[0]?.data ?? {} });
  }
  await transaction.$executeRaw`
    UPDATE "Gate" SET "approvalId" = approval.id FROM "Approval" AS approval
    WHERE "Gate"."checkId" = ${check.id}::uuid AND "Gate".fingerprint = approval.fingerprint
      AND approval.id = ANY(${uses.map(({ id }) => id)}::uuid[])`;
  if (newest.size === gates.length) {
    await transaction.check.updateMany({ where: { id: check.id }, data: { verdict: 'passed' } });
  }
  return true;
}

/** Those that hold for a check, wherever they were given. */
export async function approvalsOf({ prisma }: Store, checkId: string): Promise<Approval[]> {
  const firsts = await prisma.approval.findMany({
    where: { gates: { some: { checkId } } },
    include: { seconds: true },
  });
  return firsts
    .flatMap(({ seconds, ...first }) => [first, ...seconds])
    .sort((left, right) => compareBytewise(left.id, right.id));
}

export function listApprovals({ prisma }: Store, projectId: string, page: PageRequest): Promise<Page<Approval>> {
  return readPage(page, (query) => prisma.approval.findMany({ ...query, where: { ...query.where, projectId } }));
}

/** By fingerprint, the groups of a check that need approval. */
export async function gatesOf({ prisma }: Store, checkId: string): Promise<Map<string, { isApproved: boolean }>> {
  const gates = await prisma.gate.findMany({ where: { checkId }, orderBy: { fingerprint: 'asc' } });
  return new Map(gates.map(({ fingerprint, approvalId }) => [fingerprint, { isApproved: approvalId !== null }]));
}
