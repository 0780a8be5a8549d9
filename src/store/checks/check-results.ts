import type { PackedReport } from '../../tasks/checks/packed-report.ts';
import { openGates } from '../approvals/approvals.ts';
import { digestsOf } from '../approvals/check-digests.ts';
import { columnText } from '../database/column-text.ts';
import type { Transaction } from '../database/database.ts';
import { addDelivery } from '../deliveries.ts';
import type { Check } from '../generated/client.ts';
import type { JobRef, Outcome } from '../queue/jobs.ts';
import type { Store } from '../store.ts';
import { addReport } from './check-reports.ts';

/** `writeMore` joins the same transaction. */
export async function concludedCheck(
  store: Store,
  check: Check,
  report: PackedReport,
  writeMore?: (transaction: Transaction) => Promise<void>,
): Promise<Outcome> {
  const batch = store.blobs.batch(check.projectId);
  const { verdict, summary, total, gates } = report;
  const reportBlob = await addReport(batch, report);
  const isHeld = verdict === 'needs-approval' && check.trigger !== 'comparison';
  const digests = isHeld ? await digestsOf(store, check) : undefined;
  const data = {
    verdict,
    summary: columnText(summary, 2000),
    casesTotal: total,
    casesDone: total,
    reportBlob,
    ...digests,
  };
  return {
    verdict: check.trigger === 'comparison' ? undefined : verdict,
    async write(transaction) {
      await batch.write(transaction);
      await writeMore?.(transaction);
      await transaction.check.updateMany({ where: { id: check.id }, data });
      if (isHeld) await openGates(transaction, { ...check, ...digests }, gates);
      return wrapUp(transaction, check);
    },
  };
}

/** For a check that could not run. */
export function abandonedCheck(check: Check, error: string): Outcome {
  return { error, write: (transaction) => wrapUp(transaction, check) };
}

async function wrapUp(transaction: Transaction, check: Check): Promise<JobRef[]> {
  await transaction.job.deleteMany({ where: { parentId: check.id, kind: 'slice' } });
  return check.eventBlob === null ? [] : [await addDelivery(transaction, check)];
}
