import type { CheckReport, Group } from '../check/report.ts';

/** What a reader types, before a fingerprint, to approve that group. The default is the flag of a local check. */
type ApprovableGroup = Group & { readonly approveWith?: string };

/** For a check that the service holds, where the flag `--approve` does nothing. */
export function withApproveCommand(report: CheckReport, approveWith: string): CheckReport {
  return { ...report, groups: report.groups.map((group): ApprovableGroup => ({ ...group, approveWith })) };
}

export function howToApprove({ approveWith = '--approve', fingerprint }: ApprovableGroup): string {
  return `${approveWith} ${fingerprint}`;
}
