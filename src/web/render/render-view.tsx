import './render.css';
import type { ReactNode } from 'react';
import { isUnderWay } from '../api/lists.ts';
import type { Render } from '../api/types.ts';
import { Diagnostics } from '../code/diagnostic-view.tsx';
import { Callout, Loading } from '../ui/states.tsx';
import { type Tab, Tabs } from '../ui/tabs.tsx';
import { ConditionsAndEvents } from './conditions-and-events.tsx';
import { ConnectionDetails } from './connection-details.tsx';
import { InputFiles } from './input-files.tsx';
import { LinesRun } from './lines-run.tsx';
import { Pipeline } from './pipeline.tsx';
import { Resources } from './resources.tsx';

export function RenderView({ render, showsInput = false }: { render: Render; showsInput?: boolean }): ReactNode {
  const { id, status, subject, error, result, diagnostics = [] } = render;
  if (isUnderWay(render)) return <Loading>{status === 'queued' ? 'Waiting for a worker…' : 'Rendering…'}</Loading>;

  const tabs: Tab[] = [];
  if (result) {
    const count = Object.keys(result.resources).length;
    tabs.push(
      { id: 'resources', label: 'Resources', count, content: <Resources id={id} result={result} /> },
      { id: 'conditions', label: 'Conditions and events', content: <ConditionsAndEvents id={id} /> },
      {
        id: 'connection',
        label: 'Connection details',
        count: Object.keys(result.connectionDetails ?? {}).length,
        content: <ConnectionDetails id={id} result={result} />,
      },
    );
  }
  if (subject) tabs.push({ id: 'lines', label: 'Lines run', content: <LinesRun render={render} /> });
  if (showsInput) tabs.push({ id: 'input', label: 'Input', content: <InputFiles render={render} /> });
  return (
    <div className="stack render">
      {error && diagnostics.length === 0 && <Callout tone="bad">{error}</Callout>}
      <Diagnostics diagnostics={diagnostics} />
      {subject && <Pipeline id={id} />}
      {tabs.length > 0 && (
        <section className="stack-tight" aria-label="Result">
          <Tabs tabs={tabs} />
        </section>
      )}
    </div>
  );
}
