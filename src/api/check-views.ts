import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import type { Static } from 'typebox';
import { openShownReport, type Readers } from '../jobs/stored-results.ts';
import { approvalsOf, type StoredApproval } from '../store/approvals/approvals.ts';
import { withdrawnFrom } from '../store/approvals/withdrawals.ts';
import { type StoredReport, snapshotAge } from '../store/checks/check-reports.ts';
import { findCheck, type StoredCheck } from '../store/checks/checks.ts';
import { hasEnded } from '../store/queue/jobs.ts';
import type { Store } from '../store/store.ts';
import { type Caller, maySee, refusal } from './auth.ts';
import { Problem } from './problems.ts';
import type { Approval, CheckSummary, CheckView } from './schemas/check.ts';
import { isId } from './schemas/common.ts';

type Summary = Static<typeof CheckSummary>;

export async function requireCheck(store: Store, caller: Caller, id: string): Promise<StoredCheck> {
  const check = isId(id) ? await findCheck(store, id) : undefined;
  if (!check || !maySee(caller, check.projectId))
    throw refusal(caller, `check ${JSON.stringify(id)}`, check?.projectId);
  return check;
}

export async function requireReport(readers: Readers, check: StoredCheck): Promise<StoredReport> {
  const { id, status } = check.job;
  const report = await openShownReport(readers, check);
  if (report) return report;
  const why = hasEnded(status)
    ? 'could not run, so it has no report'
    : `is still ${status}. Ask again when it has ended`;
  throw new Problem(409, `Check ${id} ${why}.`);
}

export function checkSummary(check: StoredCheck): Summary {
  const { id, job, commit, baseCommit, branch, pullRequest, fromFork, casesDone, casesTotal, snapshotTakenAt } = check;
  return {
    id,
    project: check.project.name,
    status: job.status,
    verdict: check.verdict as Summary['verdict'],
    summary: check.summary ?? undefined,
    error: job.error ?? undefined,
    trigger: check.trigger as Summary['trigger'],
    commit,
    baseCommit,
    branch,
    pullRequest,
    fromFork,
    progress: casesTotal === null ? undefined : { done: casesDone, total: casesTotal },
    snapshot: snapshotTakenAt === null ? undefined : snapshotAge(snapshotTakenAt, job.createdAt),
    createdAt: job.createdAt.toISOString(),
    startedAt: job.startedAt?.toISOString(),
    finishedAt: job.finishedAt?.toISOString(),
  };
}

export function approvalView(approval: StoredApproval): Static<typeof Approval> {
  const { id, fingerprint, approver, reason, createdAt, checkId, commit, pullRequest } = approval;
  const given = { approver, reason: reason ?? undefined, createdAt: createdAt.toISOString() };
  return { id, fingerprint, ...given, check: checkId, commit, pullRequest, withdrawn: withdrawalOf(approval) };
}

function withdrawalOf({
  withdrawnAt,
  withdrawnBy,
  withdrawalReason,
}: StoredApproval): Static<typeof Approval>['withdrawn'] {
  if (withdrawnAt === null || withdrawnBy === null) return undefined;
  return { by: withdrawnBy, reason: withdrawalReason ?? undefined, at: withdrawnAt.toISOString() };
}

export async function sendCheck(
  readers: Readers,
  reply: FastifyReply,
  check: StoredCheck,
  view: Static<typeof CheckView> = 'full',
): Promise<void> {
  const report = view === 'summary' ? undefined : await openShownReport(readers, check);
  if (report === undefined) return reply.send(checkSummary(check));
  const approvals = (await approvalsOf(readers.store, check.id)).map(approvalView);
  const withdrawals = (await withdrawnFrom(readers.store, check.id)).map(approvalView);
  const fields = { ...checkSummary(check), ...(await report.overview()), approvals, withdrawals };
  if (view === 'outline') return reply.send({ ...fields, headings: await report.headings() });
  return sendWithCases(reply, fields, report);
}

/** Streams the cases as they are stored, since parsing and printing thousands would hold up other requests. */
export async function sendWithCases(reply: FastifyReply, fields: object, report: StoredReport): Promise<void> {
  async function* json(): AsyncGenerator<string> {
    yield `${JSON.stringify(fields).slice(0, -1)},"cases":[`;
    let separator = '';
    for await (const page of report.pages()) {
      yield separator + page.slice(1, -1);
      separator = ',';
    }
    yield ']}';
  }
  return reply.type('application/json; charset=utf-8').send(Readable.from(json()));
}
