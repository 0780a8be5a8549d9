import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { isUnderWay, useList } from '../api/lists.ts';
import type { Render } from '../api/types.ts';
import { lookOfRender } from '../render/look.ts';
import { titleOf } from '../render/subject.ts';
import { useAddress } from '../ui/address.ts';
import { Moment } from '../ui/moment.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { SearchBox } from '../ui/search-box.tsx';
import { chosenOf, SelectFilter } from '../ui/select-filter.tsx';
import { Notice } from '../ui/states.tsx';
import { RENDER_LOOKS, Status } from '../ui/status.tsx';
import { HistoryList } from './history-list.tsx';
import { FirstProjectHint } from './new-project.tsx';

export function RendersPage(): ReactNode {
  const { read } = useAddress();
  const status = chosenOf(RENDER_LOOKS, read('status'));
  const filters = { kind: read('kind'), name: read('name'), composition: read('composition'), status };
  const renders = useList<Render>('/renders', { ...filters, match: 'part', view: 'summary' }, isUnderWay);
  const empty = Object.values(filters).some(Boolean) ? (
    <Notice title="No render matches" />
  ) : (
    <Notice title="No renders yet">Those from Try it and from the API are kept here.</Notice>
  );
  const action = (
    <Link className="button primary" href="/try">
      New render
    </Link>
  );
  return (
    <>
      <PageHeader title="Renders" actions={action} />
      <FirstProjectHint />
      <div className="stack-tight">
        <div className="row filters">
          <SearchBox parameter="kind" label="Kind" />
          <SearchBox parameter="name" label="Name" />
          <SearchBox parameter="composition" label="Composition" />
          <SelectFilter parameter="status" label="Any status" choices={RENDER_LOOKS} />
        </div>
        <HistoryList list={renders} empty={empty}>
          {(render) => <RenderRow key={render.id} render={render} />}
        </HistoryList>
      </div>
    </>
  );
}

function RenderRow({ render }: { render: Render }): ReactNode {
  const { id, project, subject, error, createdAt } = render;
  return (
    <li className="entry">
      <Status look={lookOfRender(render)} />
      <div>
        <Link className="entry-link" href={`/renders/${id}`}>
          {titleOf(render)}
        </Link>
        {project && <span className="muted"> in {project}</span>}
        <p className="clipped muted small">{error ?? (subject && `Composition ${subject.composition}`)}</p>
      </div>
      <Moment time={createdAt} />
    </li>
  );
}
