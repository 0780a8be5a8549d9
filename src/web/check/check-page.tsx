import { ClustersOfCases } from './case-links.tsx';
import { DriftGroups } from './drift.tsx';
import './check.css';
import { Clock, DatabaseBackup } from 'lucide-react';
import type { ReactNode } from 'react';
import { projectRoute, useCheck } from '../api/checks.ts';
import { isUnderWay } from '../api/lists.ts';
import type { Check } from '../api/types.ts';
import { Moment } from '../ui/moment.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { Callout, Loaded } from '../ui/states.tsx';
import { lookOfCheck } from '../ui/status.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { visible } from '../ui/words.ts';
import { ApproveButton, Approving, awaitsApproval } from './approve-button.tsx';
import { Cases } from './cases.tsx';
import { CheckFacts, nameOfCheck, shortCommit } from './check-facts.tsx';
import { CheckProgress } from './check-progress.tsx';
import { RerunButton } from './rerun-button.tsx';
import { Review } from './review.tsx';

export function CheckPage({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useCheck(id)}>
      {(check) => (
        <Approving checkId={check.id}>
          <CheckHeader check={check} />
          <CheckBody check={check} />
        </Approving>
      )}
    </Loaded>
  );
}

function CheckHeader({ check }: { check: Check }): ReactNode {
  const { project, summary, baseCommit, hasBase, snapshot, createdAt, groups = [] } = check;
  const { clusters = snapshot ? [{ name: '', ...snapshot }] : [] } = check;
  const trail = [
    { label: 'Projects', href: '/projects' },
    { label: project, href: projectRoute(project) },
  ];
  const action = (
    <>
      <RerunButton check={check} />
      <ApproveButton check={check} groups={groups.filter(awaitsApproval)} isPrimary />
    </>
  );
  return (
    <PageHeader title={nameOfCheck(check)} look={lookOfCheck(check)} trail={trail} actions={action}>
      {summary && <p className="lead">{visible(summary)}</p>}
      <CheckFacts check={check}>
        {baseCommit !== null && (
          <span title={baseCommit}>
            against <code>{shortCommit(baseCommit)}</code>
          </span>
        )}
        {hasBase === false && <span>No base, so everything is new</span>}
        <span>
          <Clock /> <Moment time={createdAt} />
        </span>
        {clusters.map(({ name, takenAt }) => (
          <span key={name}>
            <DatabaseBackup /> {name === '' ? 'Cluster' : visible(name)} exported <Moment time={takenAt} />
          </span>
        ))}
      </CheckFacts>
    </PageHeader>
  );
}

function CheckBody({ check }: { check: Check }): ReactNode {
  const { status, error, headings = [], drift } = check;
  if (isUnderWay(check)) return <CheckProgress check={check} />;
  if (status === 'failed') return <Callout tone="bad">{error}</Callout>;
  const real = headings.filter((heading) => !heading.generated).length;
  const generated = headings.length - real;
  const tabs = [
    { id: 'review', label: 'Changes', content: <Review check={check} /> },
    { id: 'xrs', label: 'XRs', count: real, content: <Cases check={check} /> },
    ...(generated > 0
      ? [{ id: 'generated', label: 'Generated XRs', count: generated, content: <Cases check={check} areGenerated /> }]
      : []),
    ...(drift ? [{ id: 'drift', label: 'Drift', count: drift.length, content: <DriftGroups check={check} /> }] : []),
  ];
  return (
    <div className="stack check">
      <ClustersOfCases headings={headings}>
        <Tabs tabs={tabs} />
      </ClustersOfCases>
    </div>
  );
}
