import { Clock, History, Layers, Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { isUnderWay } from '../api/lists.ts';
import { useRender } from '../api/renders.ts';
import type { Render } from '../api/types.ts';
import { SourceLinks } from '../code/source-links.tsx';
import { Moment } from '../ui/moment.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { Loaded } from '../ui/states.tsx';
import { lookOfRender } from './look.ts';
import { RenderView } from './render-view.tsx';
import { timelineOf, titleOf } from './subject.ts';

export function RenderPage({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useRender(id)}>
      {(render) => (
        <SourceLinks query={{ tab: 'input' }}>
          <RenderHeader render={render} />
          <RenderView render={render} showsInput />
        </SourceLinks>
      )}
    </Loaded>
  );
}

function RenderHeader({ render }: { render: Render }): ReactNode {
  const { id, subject, createdAt } = render;
  const actions = !isUnderWay(render) && (
    <>
      {subject && (
        <Link className="button" href={timelineOf(id)}>
          <History /> Timeline
        </Link>
      )}
      <Link className="button" href={`/try?render=${id}`}>
        <Pencil /> Edit a copy
      </Link>
    </>
  );
  return (
    <PageHeader
      title={titleOf(render)}
      look={lookOfRender(render)}
      trail={[{ label: 'Renders', href: '/renders' }]}
      actions={actions}
    >
      <div className="facts">
        {subject && (
          <span>
            <Layers /> Composition {subject.composition}
          </span>
        )}
        <span>
          <Clock /> <Moment time={createdAt} />
        </span>
      </div>
    </PageHeader>
  );
}
