import { GitBranch, GitCommitHorizontal, GitPullRequest } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CheckSummary } from '../api/types.ts';

export const shortCommit = (commit: string): string => commit.slice(0, 7);

export function nameOfCheck({ trigger, pullRequest, branch, commit }: CheckSummary): string {
  if (trigger === 'comparison') return 'Comparison';
  if (trigger === 'merge-queue') return `Pull request #${pullRequest} in the merge queue`;
  if (pullRequest !== null) return `Pull request #${pullRequest}`;
  if (branch !== null) return `Check of ${branch}`;
  return commit === null ? 'Check of uploaded files' : `Check of ${shortCommit(commit)}`;
}

/** Where in git a check is. `children` are further facts. */
export function CheckFacts({ check, children }: { check: CheckSummary; children?: ReactNode }): ReactNode {
  const { pullRequest, branch, commit } = check;
  const BranchIcon = pullRequest === null ? GitBranch : GitPullRequest;
  const line = [pullRequest !== null && `#${pullRequest}`, branch].filter(Boolean).join(' ');
  return (
    <div className="facts">
      {line && (
        <span>
          <BranchIcon /> {line}
        </span>
      )}
      {commit !== null && (
        <span title={commit}>
          <GitCommitHorizontal /> <code>{shortCommit(commit)}</code>
        </span>
      )}
      {children}
    </div>
  );
}
