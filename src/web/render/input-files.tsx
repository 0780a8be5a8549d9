import type { ReactNode } from 'react';
import { useCoverage, useRenderInput } from '../api/renders.ts';
import type { Render, RenderInput } from '../api/types.ts';
import { Editor } from '../code/editor/editor.tsx';
import { marksOf } from '../code/editor/marks.ts';
import { FileTabs, useChosenFile } from '../code/file-tabs.tsx';
import { Loaded } from '../ui/states.tsx';

export function InputFiles({ render }: { render: Render }): ReactNode {
  return <Loaded query={useRenderInput(render.id)}>{({ files }) => <Viewer render={render} files={files} />}</Loaded>;
}

function Viewer({ render, files }: { render: Render; files: RenderInput['files'] }): ReactNode {
  const names = Object.keys(files);
  const [name] = useChosenFile(names);
  const coverage = useCoverage(render).data?.items ?? [];
  return (
    <div className="card file-sheet">
      <div className="file-bar">
        <FileTabs names={names} />
      </div>
      <Editor name={name} text={files[name] ?? ''} marks={marksOf(name, render.diagnostics ?? [], coverage)} />
    </div>
  );
}
