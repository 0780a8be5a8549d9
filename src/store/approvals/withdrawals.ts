import { columnText } from '../database/column-text.ts';
import type { Transaction } from '../database/database.ts';
import { addDelivery } from '../deliveries.ts';
import type { Approval, Check } from '../generated/client.ts';
import type { JobRef } from '../queue/jobs.ts';
import type { Store } from '../store.ts';
import { takeTurn } from './approvals.ts';

export interface Withdrawal {
  /** The ids of approvals that hold for the check. */
  readonly approvals: readonly string[];
  readonly by: string;
  readonly reason?: string;
}

/**
 * Withdraws approvals from every check that they hold for. A group stays approved only if another name stands beside
 * the withdrawn ones. Gives the jobs that tell the forge.
 */
export function withdraw({ prisma }: Store, check: Check, { approvals, by, reason }: Withdrawal): Promise<JobRef[]> {
  const chosen = new Set(approvals);
  return prisma.$transaction(async (transaction) => {
    await takeTurn(transaction, check.projectId);
    const firsts = await transaction.approval.findMany({
      where: { gates: { some: { checkId: check.id } } },
      include: { seconds: { orderBy: { id: 'asc' } }, gates: true },
    });
    const formerGates = firsts.flatMap(({ seconds, gates, id }) =>
      [id, ...seconds.map((second) => second.id)]
        .filter((approvalId) => chosen.has(approvalId))
        .flatMap((approvalId) => gates.map(({ checkId }) => ({ checkId, approvalId }))),
    );
    await transaction.formerGate.createMany({ data: formerGates });
    await transaction.approval.updateMany({
      where: { id: { in: [...new Set(formerGates.map(({ approvalId }) => approvalId))] } },
      data: {
        firstId: null,
        withdrawnAt: new Date(),
        withdrawnBy: by,
        withdrawalReason: reason ? columnText(reason, 2000) : null,
      },
    });

    const lapsed: string[] = [];
    for (const first of firsts.filter(({ id }) => chosen.has(id))) {
      const heir = first.seconds.find(({ id }) => !chosen.has(id));
      if (heir) await handOver(transaction, first, heir);
      else lapsed.push(first.id);
    }
    await reopenGates(transaction, lapsed);
    return tellForge(transaction, [...new Set(formerGates.map(({ checkId }) => checkId))]);
  });
}

/** A second approval takes the place of the first, and is as far spent as that was. */
async function handOver(transaction: Transaction, first: Approval, { id }: Approval): Promise<void> {
  const { follows, pullRequest, lastUsedAt, landedCommit, landedOn } = first;
  const data = { firstId: null, follows, pullRequest, lastUsedAt, landedCommit, landedOn };
  await transaction.approval.updateMany({ where: { id }, data });
  await transaction.approval.updateMany({ where: { firstId: first.id }, data: { firstId: id } });
  await transaction.gate.updateMany({ where: { approvalId: first.id }, data: { approvalId: id } });
}

async function reopenGates(transaction: Transaction, approvalIds: string[]): Promise<void> {
  const where = { approvalId: { in: approvalIds } };
  await transaction.check.updateMany({ where: { gates: { some: where } }, data: { verdict: 'needs-approval' } });
  await transaction.gate.updateMany({ where, data: { approvalId: null } });
}

async function tellForge(transaction: Transaction, checkIds: string[]): Promise<JobRef[]> {
  const checks = await transaction.check.findMany({ where: { id: { in: checkIds }, eventBlob: { not: null } } });
  const deliveries: JobRef[] = [];
  for (const check of checks) deliveries.push(await addDelivery(transaction, check));
  return deliveries;
}

/** The approvals that held for a check until they were withdrawn, oldest first. */
export function withdrawnFrom({ prisma }: Store, checkId: string): Promise<Approval[]> {
  return prisma.approval.findMany({ where: { formerGates: { some: { checkId } } }, orderBy: { id: 'asc' } });
}
