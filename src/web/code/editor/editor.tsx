import { lazy, type ReactNode, Suspense } from 'react';
import { Loading } from '../../ui/states.tsx';
import type { EditorProps } from './code-mirror.tsx';

const CodeMirror = lazy(async () => ({ default: (await import('./code-mirror.tsx')).CodeMirror }));

/** A file of any length, to edit or to read. Only the pages that show one load the editor's code. */
export function Editor(props: EditorProps): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <CodeMirror key={props.name} {...props} />
    </Suspense>
  );
}
