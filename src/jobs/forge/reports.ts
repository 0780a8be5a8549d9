import { Buffer } from 'node:buffer';
import type { Group } from '../../check/report.ts';
import { APPROVE } from '../../forges/commands.ts';
import type { CommitStatus } from '../../forges/forge.ts';
import type { Showing, ShownReport } from '../../forges/showing.ts';
import { checkMarkdown, heldGroupsShownIn } from '../../reports/check-markdown.ts';
import { code, link, prose } from '../../reports/check-markdown-text.ts';
import { awaitsApproval } from '../../reports/check-sections.ts';
import { approvalsOf } from '../../store/approvals/approvals.ts';
import { withdrawnFrom } from '../../store/approvals/withdrawals.ts';
import type { StoredCheck } from '../../store/checks/checks.ts';
import { groupBy } from '../../support/group-by.ts';
import { listed } from '../../support/text.ts';
import type { Services } from '../services.ts';
import { openShownReport } from '../stored-results.ts';

const WORST_FIRST: readonly CommitStatus['state'][] = ['error', 'failure', 'needs-approval', 'pending', 'success'];
const LEADS: Readonly<Record<CommitStatus['state'], string>> = {
  error: 'Could not run',
  failure: 'Failed',
  'needs-approval': 'Needs approval',
  pending: 'Checking',
  success: 'Passed',
};
const NAME_WIDTH = 100;
const ERROR_WIDTH = 2000;
const MOST_NAMED_GROUPS = 20;

/**
 * The check that a commit's one status stands for, out of its checks, newest first. A pull request's counts before a
 * push's, since it knows the real target. Among several the worst counts, so that opening a second pull request, or
 * pushing the commit to another branch, lifts no hold.
 */
export function decidingCheck(checks: readonly StoredCheck[]): StoredCheck | undefined {
  const ofPullRequests = checks.filter(({ pullRequest }) => pullRequest !== null);
  const lines = groupBy(
    ofPullRequests.length > 0 ? ofPullRequests : checks,
    (check) => check.pullRequest ?? check.branch,
  );
  const rank = (check: StoredCheck): number => WORST_FIRST.indexOf(stateOf(check));
  return [...lines.values()].flatMap(([newest]) => newest ?? []).sort((left, right) => rank(left) - rank(right))[0];
}

function stateOf({ job, verdict }: StoredCheck): CommitStatus['state'] {
  if (job.status === 'failed') return 'error';
  if (verdict === null) return 'pending';
  return verdict === 'passed' ? 'success' : verdict === 'failed' ? 'failure' : 'needs-approval';
}

/**
 * A queue can be set to merge a whole group on the status of its last commit. So a commit passes only once those ahead of
 * it have. Until then it waits, since a failure would throw out a pull request that is not to blame.
 */
export function statusInQueue(check: StoredCheck, ahead: readonly StoredCheck[], services: Services): CommitStatus {
  const awaited = ahead.findLast((entry) => stateOf(entry) !== 'success');
  if (awaited === undefined || stateOf(check) !== 'success') return statusOf(check, services);
  const description = `Waiting for pull request ${awaited.pullRequest}, which is ahead in the queue and has not passed`;
  return { state: 'pending', description, targetUrl: pageOf(awaited, services) };
}

function statusOf(check: StoredCheck, services: Services): CommitStatus {
  const state = stateOf(check);
  const detail = check.job.error ?? check.summary;
  // A forge cuts a long description at its end, so this comes before the summary.
  const lead = LEADS[state] + (check.verdict !== null && check.baseBlob === null ? ' (nothing was compared)' : '');
  const description = detail === null ? lead : `${lead}: ${detail}`;
  return { state, description, targetUrl: pageOf(check, services) };
}

/** `before` is what the comment shows now. */
export async function commentOn(
  check: StoredCheck,
  services: Services,
  maxLength: number,
  before: Showing | undefined,
): Promise<{ body: string; shown: ShownReport }> {
  const url = pageOf(check, services);
  const report = await (await openShownReport(services, check))?.withoutChanges();
  const approvers = new Set(
    (await approvalsOf(services.store, check.id)).map(({ approver }) => code(approver, NAME_WIDTH)),
  );
  const withdrawers = new Set(
    (await withdrawnFrom(services.store, check.id)).map(({ withdrawnBy }) => code(withdrawnBy ?? '', NAME_WIDTH)),
  );
  const asksForApproval = check.verdict === 'needs-approval';
  const footer = [
    `\n\nCommit ${code(check.commit?.slice(0, 12) ?? '')}${check.trigger === 'merge-queue' ? ', in the merge queue' : ''}.`,
    approvers.size > 0 && `Approved by ${listed([...approvers])}.`,
    withdrawers.size > 0 && `${listed([...withdrawers])} withdrew an approval.`,
    asksForApproval &&
      `To approve, comment ${code(commandFor(report?.groups ?? [], before))}, with a reason after it if you like, or ${otherWayToApprove(check, services)}.`,
  ]
    .filter(Boolean)
    .join(' ');
  const shown = { checkId: check.id, asksForApproval, fingerprints: [] };
  if (report === undefined) {
    const details = url === undefined ? '' : ` ${link('Details', url)}`;
    const error = prose(check.job.error ?? '', ERROR_WIDTH);
    return { body: `## ❌ Crosscheck: could not run\n\n${error}${footer}${details}`, shown };
  }
  const markdown = checkMarkdown(report, { url, maxLength: maxLength - Buffer.byteLength(footer) });
  return { body: markdown.trimEnd() + footer, shown: { ...shown, fingerprints: heldGroupsShownIn(markdown, report) } };
}

/** Once the report has changed what it asks for, the command names the groups, so that it counts at once. */
function commandFor(groups: readonly Group[], before: Showing | undefined): string {
  const waiting = groups.filter(awaitsApproval).map(({ fingerprint }) => fingerprint);
  const hasAdditions = waiting.some((fingerprint) => before?.groups[fingerprint]?.isAddition ?? before?.hasAsked);
  return hasAdditions ? commandNaming(waiting) : APPROVE;
}

/** A line with too many groups to copy names none. */
export function commandNaming(fingerprints: readonly string[]): string {
  return [APPROVE, ...(fingerprints.length <= MOST_NAMED_GROUPS ? fingerprints : [])].join(' ');
}

export function otherWayToApprove(check: StoredCheck, services: Services): string {
  const url = pageOf(check, services);
  return url ? `use ${link("the check's page", url)}` : `run ${code(`crosscheck approve ${check.id}`)}`;
}

function pageOf({ id }: StoredCheck, { publicUrl }: Services): string | undefined {
  return publicUrl && `${publicUrl}/checks/${id}`;
}
