import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useCase, useCheckComparison } from '../api/checks.ts';
import { isUnderWay } from '../api/lists.ts';
import type { Case, Check } from '../api/types.ts';
import { CaseOutcome } from '../check/cases.tsx';
import { shortCommit } from '../check/check-facts.tsx';
import { CheckProgress } from '../check/check-progress.tsx';
import { Callout, Loaded, Notice } from '../ui/states.tsx';
import { xrOf } from './entries.ts';

interface Subject {
  caseId: string;
  /** Empty for all of them. */
  resource: string;
}

/** What a cluster would do to an XR, or to one of its resources, on going from one check's files to another's. */
export function CheckComparison({ base, head, caseId, resource }: Subject & { base: string; head: string }): ReactNode {
  return (
    <Loaded query={useCheckComparison(base, head)}>
      {(comparison) => {
        if (isUnderWay(comparison)) return <CheckProgress check={comparison} />;
        if (comparison.status === 'failed') return <Callout tone="bad">{comparison.error}</Callout>;
        // Its id here depends on the namesakes that it has in these two checks.
        const namesakes = (comparison.headings ?? []).map(({ id }) => id).filter((id) => xrOf(id) === xrOf(caseId));
        if (namesakes.length === 0) return <Notice title={`${caseId} is in neither check`} />;
        return (namesakes.includes(caseId) ? [caseId] : namesakes).map((id) => (
          <ComparedCase key={id} comparison={comparison} caseId={id} resource={resource} />
        ));
      }}
    </Loaded>
  );
}

function ComparedCase({ comparison, caseId, resource }: Subject & { comparison: Check }): ReactNode {
  const { id, baseCommit, commit } = comparison;
  const narrowed = (report: Case): Case =>
    resource === ''
      ? report
      : { ...report, changes: report.changes.filter((change) => change.resource === resource), composite: [] };
  return (
    <>
      <div className="row">
        <h2>
          {caseId}
          {baseCommit && commit && `, from ${shortCommit(baseCommit)} to ${shortCommit(commit)}`}
        </h2>
        <Link className="pushed small" href={`/checks/${id}`}>
          Compare all XRs
        </Link>
      </div>
      <Loaded query={useCase(id, caseId)}>{(report) => <CaseOutcome key={id} report={narrowed(report)} />}</Loaded>
    </>
  );
}
