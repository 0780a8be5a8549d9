import type { CheckReport, Verdict } from '../report.ts';

const GAP_APPROVED = ' The unknown effects are approved.';

export function verdictOf({
  cases,
  groups,
  diagnostics,
}: Pick<CheckReport, 'cases' | 'groups' | 'diagnostics'>): Verdict {
  const fails =
    cases.some(({ status, preexisting, generated }) => status === 'failed' && !preexisting && !generated) ||
    diagnostics.some(({ severity, preexisting }) => severity === 'error' && !preexisting) ||
    groups.some(({ gate }) => gate === 'fail');
  if (fails) return 'failed';
  return groups.some(({ gate, approved }) => gate === 'needs-approval' && !approved) ? 'needs-approval' : 'passed';
}

/** The report once some groups are approved. A check that has failed stays failed. */
export function withApprovals(report: CheckReport, fingerprints: ReadonlySet<string>): CheckReport {
  const groups = report.groups.map((group) => ({
    ...group,
    approved: group.gate === 'needs-approval' && fingerprints.has(group.fingerprint),
  }));
  const verdict = verdictOf({ ...report, groups });
  const acceptsGap =
    verdict === 'passed' && groups.some(({ reason, approved }) => reason === 'unknown-effect' && approved);
  const summary = report.summary.replace(GAP_APPROVED, '') + (acceptsGap ? GAP_APPROVED : '');
  return { ...report, groups, verdict, summary };
}
