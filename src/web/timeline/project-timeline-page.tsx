import { useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { projectRoute } from '../api/checks.ts';
import { useList } from '../api/lists.ts';
import type { TimelineEntry } from '../api/types.ts';
import { nameOfCheck } from '../check/check-facts.tsx';
import { useAddress } from '../ui/address.ts';
import { exactTime } from '../ui/moment.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { SearchBox } from '../ui/search-box.tsx';
import { chosenOf, SelectFilter } from '../ui/select-filter.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { VERDICT_LOOKS } from '../ui/status.tsx';
import { CheckComparison } from './check-comparison.tsx';
import { entrySource, pointIdOf, timelineRoute } from './entries.ts';
import { EntryChanges, EntrySummary } from './entry-view.tsx';
import type { Source } from './points.ts';
import { type Point, Timeline } from './timeline.tsx';

/** Another filter gives another list, in which the chosen points mean nothing. */
const CHOICES = { at: '', from: '', to: '' };

export function ProjectTimelinePage({ project }: { project: string }): ReactNode {
  const { read } = useAddress();
  const [caseId, resource, at] = [read('case'), read('resource'), read('at')];
  const filters = {
    case: caseId,
    resource,
    name: read('name'),
    field: read('field'),
    branch: read('branch'),
    verdict: chosenOf(VERDICT_LOOKS, read('verdict')),
    match: 'part',
  };
  const entries = useList<TimelineEntry>(timelineRoute(project), filters);
  const source = entrySource(project, filters);
  const listed = entries.data?.find((entry) => at === '' || pointIdOf(entry) === at);
  const subject = [resource, caseId].filter(Boolean).join(' in ');
  const trail = [
    { label: 'Projects', href: '/projects' },
    { label: project, href: projectRoute(project) },
  ];
  const pointOf = (entry: TimelineEntry): Point => ({
    id: pointIdOf(entry),
    time: entry.check.createdAt,
    label: `${entry.case}, ${nameOfCheck(entry.check)}, ${exactTime(entry.check.createdAt)}`,
    content: <EntrySummary entry={entry} isShown={entry === listed && read('from') + read('to') === ''} />,
  });
  const unlisted = entries.data && at !== '' && <UnlistedEntry source={source} id={at} resource={resource} />;
  return (
    <>
      <PageHeader title={subject ? `Timeline of ${subject}` : 'Timeline'} trail={trail} />
      <div className="row timeline-filters">
        {!subject && <SearchBox parameter="name" label="Name, key or external name" alsoSets={CHOICES} />}
        <SearchBox parameter="field" label="Field, such as size" alsoSets={CHOICES} />
        <SearchBox parameter="branch" label="Branch, such as main" alsoSets={CHOICES} />
        <SelectFilter parameter="verdict" label="Any verdict" choices={VERDICT_LOOKS} alsoSets={CHOICES} />
        {subject && (
          <Link className="button quiet" href={timelineRoute(project)}>
            <X /> Show all XRs
          </Link>
        )}
      </div>
      <Timeline
        list={entries}
        source={source}
        pointOf={pointOf}
        empty={<Notice title="No check found such a change" />}
        meanwhile={<>{listed ? <EntryChanges entry={listed} resource={resource} /> : unlisted}</>}
      >
        {(from, to) => <CheckComparison base={from.check.id} head={to.check.id} caseId={to.case} resource={resource} />}
      </Timeline>
    </>
  );
}

interface UnlistedEntryProps {
  source: Source<TimelineEntry>;
  id: string;
  resource: string;
}

/** An entry that a link names, and that is further down than the list has got. */
function UnlistedEntry({ source, id, resource }: UnlistedEntryProps): ReactNode {
  const query = useQuery({ queryKey: ['entry', source.key, id], queryFn: () => source.find(id) });
  return <Loaded query={query}>{(entry) => <EntryChanges entry={entry} resource={resource} />}</Loaded>;
}
