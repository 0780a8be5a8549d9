import { Buffer } from 'node:buffer';
import type { CommitStatus } from '../forges/forge.ts';
import { checkMarkdown } from '../reports/check-markdown.ts';
import { code, link, prose } from '../reports/check-markdown-text.ts';
import { approvalsOf } from '../store/approvals.ts';
import type { StoredCheck } from '../store/checks.ts';
import { groupBy } from '../support/group-by.ts';
import { listed } from '../support/text.ts';
import type { Services } from './services.ts';
import { openShownReport } from './stored-results.ts';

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

export function statusOf(check: StoredCheck, services: Services): CommitStatus {
  const state = stateOf(check);
  const detail = check.job.error ?? check.summary;
  const description = detail === null ? LEADS[state] : `${LEADS[state]}: ${detail}`;
  return { state, description, targetUrl: pageOf(check, services) };
}

export async function commentOn(check: StoredCheck, services: Services, maxLength: number): Promise<string> {
  const url = pageOf(check, services);
  const report = await openShownReport(services, check);
  const approvers = new Set(
    (await approvalsOf(services.store, check.id)).map(({ approver }) => code(approver, NAME_WIDTH)),
  );
  const footer = [
    `\n\nCommit ${code(check.commit?.slice(0, 12) ?? '')}.`,
    approvers.size > 0 && `Approved by ${listed([...approvers])}.`,
    check.verdict === 'needs-approval' &&
      `Approve ${url ? link('here', url) : `with ${code(`crosscheck approve ${check.id}`)}`}.`,
  ]
    .filter(Boolean)
    .join(' ');
  if (report === undefined) {
    const details = url === undefined ? '' : ` ${link('Details', url)}`;
    return `## ❌ Crosscheck: could not run\n\n${prose(check.job.error ?? '', ERROR_WIDTH)}${footer}${details}`;
  }
  return (
    checkMarkdown(await report.withoutChanges(), { url, maxLength: maxLength - Buffer.byteLength(footer) }).trimEnd() +
    footer
  );
}

function pageOf({ id }: StoredCheck, { publicUrl }: Services): string | undefined {
  return publicUrl && `${publicUrl}/checks/${id}`;
}
