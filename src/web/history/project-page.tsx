import { History, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { projectRoute } from '../api/checks.ts';
import { isUnderWay, useList } from '../api/lists.ts';
import type { CheckSummary } from '../api/types.ts';
import { CheckFacts } from '../check/check-facts.tsx';
import { ProgressBar, progressOf } from '../check/check-progress.tsx';
import { type Query, useAddress } from '../ui/address.ts';
import { Moment } from '../ui/moment.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { SearchBox } from '../ui/search-box.tsx';
import { chosenOf, SelectFilter } from '../ui/select-filter.tsx';
import { Notice } from '../ui/states.tsx';
import { COULD_NOT_RUN, lookOfCheck, Status, VERDICT_LOOKS } from '../ui/status.tsx';
import { visible } from '../ui/words.ts';
import { FirstCheck } from './first-check.tsx';
import { HistoryList } from './history-list.tsx';

const OUTCOMES = { ...VERDICT_LOOKS, 'could-not-run': COULD_NOT_RUN };

export function ProjectPage({ name }: { name: string }): ReactNode {
  const { read } = useAddress();
  const outcome = chosenOf(OUTCOMES, read('verdict'));
  const filters = {
    branch: read('branch'),
    commit: read('commit'),
    pullRequest: read('pullRequest').replace(/^[#!]/, ''),
    ...(outcome === 'could-not-run' ? { status: 'failed' } : { verdict: outcome }),
  };
  const mistake = mistakeIn(filters);
  const empty = Object.values(filters).some(Boolean) ? <Notice title="No check matches" /> : <FirstCheck name={name} />;
  const actions = (
    <>
      <Link className="button" href={`${projectRoute(name)}/timeline`}>
        <History /> Timeline
      </Link>
      <Link className="button" href={`${projectRoute(name)}/settings`}>
        <Settings /> Settings
      </Link>
    </>
  );
  return (
    <>
      <PageHeader title={name} trail={[{ label: 'Projects', href: '/projects' }]} actions={actions} />
      <div className="stack-tight">
        <div className="row filters">
          <SearchBox parameter="branch" label="Branch" />
          <SearchBox parameter="pullRequest" label="Pull request" />
          <SearchBox parameter="commit" label="Commit" />
          <SelectFilter parameter="verdict" label="Any verdict" choices={OUTCOMES} />
        </div>
        {mistake ? (
          <Notice title="No check matches">{mistake}</Notice>
        ) : (
          <Checks project={name} filters={filters} empty={empty} />
        )}
      </div>
    </>
  );
}

function mistakeIn({ commit, pullRequest }: { commit: string; pullRequest: string }): string | undefined {
  if (!/^[0-9a-f]{0,64}$/i.test(commit)) return "Give the start of a commit's id, which has only digits and a to f.";
  return /^(?:[1-9]\d{0,8})?$/.test(pullRequest) ? undefined : 'Give the number of a pull request, such as 42.';
}

function Checks({ project, filters, empty }: { project: string; filters: Query; empty: ReactNode }): ReactNode {
  const checks = useList<CheckSummary>(`${projectRoute(project)}/checks`, { ...filters, match: 'part' }, isUnderWay);
  return (
    <HistoryList list={checks} empty={empty}>
      {(check) => <CheckRow key={check.id} check={check} />}
    </HistoryList>
  );
}

function CheckRow({ check }: { check: CheckSummary }): ReactNode {
  const { id, summary, error, createdAt } = check;
  return (
    <li className="entry">
      <Status look={lookOfCheck(check)} />
      <div>
        <Link className="entry-link" href={`/checks/${id}`}>
          {visible(summary ?? error ?? progressOf(check))}
        </Link>
        {isUnderWay(check) && <ProgressBar check={check} />}
        <CheckFacts check={check} />
      </div>
      <Moment time={createdAt} />
    </li>
  );
}
