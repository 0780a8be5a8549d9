import { Play } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { Link } from 'wouter';
import { useCoverage, useRender } from '../api/renders.ts';
import type { Render, RenderInput } from '../api/types.ts';
import { marksOf } from '../code/editor/marks.ts';
import { lookOfRender } from '../render/look.ts';
import { RenderView } from '../render/render-view.tsx';
import { titleOf } from '../render/subject.ts';
import { useAddress } from '../ui/address.ts';
import { Callout, Loaded, Notice } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { isBlank, placeDropped } from './changing-files.ts';
import type { Reading } from './dropped-files.ts';
import { FileEditor } from './file-editor.tsx';
import type { Text } from './use-text.ts';

/** The files beside their render. */
export function Workbench({ input, text }: { input: RenderInput; text: Text }): ReactNode {
  const render = useRender(useAddress().read('render'));
  const current = text.isEdited ? undefined : render.data;
  const coverage = useCoverage(current).data?.items ?? [];
  const canSubmit = !isBlank(input.files) && !text.isRendering;

  function add(reading: Reading): void {
    const placed = placeDropped(input.files, reading, text.isExample);
    if (placed?.replacesAll) text.open({ files: placed.files });
    else if (placed) text.edit({ ...input, files: placed.files });
  }

  return (
    <div className="workbench">
      <form
        className="stack-tight"
        aria-label="Manifests"
        onSubmit={(event) => {
          event.preventDefault();
          if (canSubmit) text.render(input);
        }}
        onKeyDown={submitOnControlEnter}
      >
        <FileEditor
          files={input.files}
          marksOf={(name) => marksOf(name, current?.diagnostics ?? [], coverage)}
          onEdit={(files) => text.edit({ ...input, files })}
          onAdd={add}
        />
        <div className="row">
          <input
            className="input xr-choice"
            aria-label="The XR to render, if there are several"
            placeholder="Kind/name, if there are several XRs"
            value={input.xr ?? ''}
            onChange={({ target }) => text.edit({ ...input, xr: target.value })}
          />
          <span className="row pushed">
            {text.isEdited && (
              <button
                type="button"
                className="button quiet"
                onClick={() => confirm('Discard the edits that you have not rendered?') && text.discardEdits()}
              >
                Discard edits
              </button>
            )}
            <button type="submit" className="button primary" title="Ctrl+Enter" disabled={!canSubmit}>
              <Play /> Render
            </button>
          </span>
        </div>
        {text.renderError && <Callout tone="bad">{text.renderError.message}</Callout>}
      </form>
      <div className="stack">
        {render.isEnabled ? (
          <Loaded query={render}>{(data) => <Outcome render={data} isEdited={text.isEdited} />}</Loaded>
        ) : (
          <Invitation offersExample={isBlank(input.files)} />
        )}
      </div>
    </div>
  );
}

function submitOnControlEnter({ key, ctrlKey, metaKey, currentTarget }: KeyboardEvent<HTMLFormElement>): void {
  if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.requestSubmit();
}

function Outcome({ render, isEdited }: { render: Render; isEdited: boolean }): ReactNode {
  return (
    <>
      <div className="row outcome" role="status">
        <h2>{titleOf(render)}</h2>
        <Status look={lookOfRender(render)} as="badge" />
        {isEdited && <span className="muted small">Edited since</span>}
        <Link className="pushed small" href={`/renders/${render.id}`}>
          Open its page
        </Link>
      </div>
      <RenderView key={render.id} render={render} />
    </>
  );
}

function Invitation({ offersExample }: { offersExample: boolean }): ReactNode {
  const action = offersExample && (
    <Link className="button" href="/try?example=bucket">
      Start from an example
    </Link>
  );
  return (
    <Notice title="Nothing is rendered yet" action={action}>
      Choose Render to see each step of the pipeline, the resources that it composes and any mistakes in it.
    </Notice>
  );
}
