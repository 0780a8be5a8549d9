import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { get } from '../api/client.ts';
import { isUnderWay, useList } from '../api/lists.ts';
import { renderRoute, useRenderComparison } from '../api/renders.ts';
import type { Render } from '../api/types.ts';
import { SearchableChanges } from '../diff/searchable-changes.tsx';
import { lookOfRender } from '../render/look.ts';
import { titleOf } from '../render/subject.ts';
import { useAddress } from '../ui/address.ts';
import { exactTime, Moment } from '../ui/moment.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { StatusIcon } from '../ui/status.tsx';
import { firstBeyond, type Source } from './points.ts';
import { type Point, Timeline } from './timeline.tsx';

/** Two projects can each have an XR of one name. */
const xrOf = (render: Render): string => titleOf(render) + (render.project ? ` in ${render.project}` : '');

const RENDERS: Source<Render> = {
  key: '/renders',
  find: (id) => get(renderRoute(id)),
  neighbour: ({ id }, direction) =>
    firstBeyond('/renders', { like: id, cursor: id, status: 'succeeded', view: 'summary' }, direction),
  isSameXr: (left, right) => xrOf(left) === xrOf(right),
};

export function RenderTimelinePage(): ReactNode {
  const { read } = useAddress();
  const filters = Object.fromEntries(
    ['like', 'project', 'kind', 'namespace', 'name'].map((name) => [name, read(name)]),
  );
  const renders = useList<Render>('/renders', { ...filters, view: 'summary' }, isUnderWay);
  const [xr, another] = new Set(renders.data?.map(xrOf));
  const title = xr && !another ? `Timeline of ${xr}` : 'Timeline of renders';
  return (
    <>
      <PageHeader title={title} trail={[{ label: 'Renders', href: '/renders' }]} />
      <Timeline
        list={renders}
        source={RENDERS}
        pointOf={(render) => pointOf(render, another !== undefined)}
        empty={<Notice title="This XR has no renders" />}
      >
        {(from, to) => <RenderComparison base={from} head={to} />}
      </Timeline>
    </>
  );
}

function pointOf(render: Render, namesXr: boolean): Point {
  const { id, status, subject, createdAt } = render;
  const content = (
    <>
      <div className="point-heading">
        <StatusIcon look={lookOfRender(render)} />
        <Link href={`/renders/${id}`}>{exactTime(createdAt)}</Link>
      </div>
      {namesXr && <p>{xrOf(render)}</p>}
      <div className="facts">
        <span>{subject?.composition}</span> <Moment time={createdAt} />
      </div>
    </>
  );
  return { id: status === 'succeeded' ? id : undefined, time: createdAt, label: exactTime(createdAt), content };
}

function RenderComparison({ base, head }: { base: Render; head: Render }): ReactNode {
  return (
    <>
      <h2>
        {xrOf(head)}, from {exactTime(base.createdAt)} to {exactTime(head.createdAt)}
      </h2>
      <Loaded query={useRenderComparison(base.id, head.id)}>
        {(changes) => <SearchableChanges changes={changes} otherwise="These two renders are the same" />}
      </Loaded>
    </>
  );
}
