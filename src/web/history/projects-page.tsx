import { BookMarked } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { projectRoute } from '../api/checks.ts';
import { isUnderWay, useList } from '../api/lists.ts';
import type { CheckSummary, Project } from '../api/types.ts';
import { CheckFacts } from '../check/check-facts.tsx';
import { Moment } from '../ui/moment.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { lookOfCheck, Status } from '../ui/status.tsx';
import { HistoryList } from './history-list.tsx';
import { FirstProject, NewProjectButton } from './new-project.tsx';

export function ProjectsPage(): ReactNode {
  const projects = useList<Project>('/projects', {});
  const action = projects.data?.length !== 0 && <NewProjectButton />;
  return (
    <>
      <PageHeader title="Projects" actions={action} />
      <HistoryList list={projects} empty={<FirstProject />}>
        {(project) => <ProjectRow key={project.name} project={project} />}
      </HistoryList>
    </>
  );
}

function ProjectRow({ project: { name, repository } }: { project: Project }): ReactNode {
  const { data: checks } = useList<CheckSummary>(`${projectRoute(name)}/checks`, { limit: 1 }, isUnderWay);
  const latest = checks?.[0];
  return (
    <li className="entry project">
      <span>
        <Link className="entry-link" href={projectRoute(name)}>
          {name}
        </Link>
        {repository && (
          <span className="facts">
            <span>
              <BookMarked /> {repository.slug}
            </span>
          </span>
        )}
      </span>
      <div className="row">
        {checks?.length === 0 && <span className="muted small">No checks yet</span>}
        {latest && <Status look={lookOfCheck(latest)} />}
        {latest && <CheckFacts check={latest} />}
      </div>
      {latest && <Moment time={latest.createdAt} />}
    </li>
  );
}
