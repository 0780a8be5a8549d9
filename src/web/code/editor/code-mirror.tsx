import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { searchKeymap } from '@codemirror/search';
import { EditorState, type Extension, Transaction } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from '@codemirror/view';
import { type ReactNode, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { useSoughtLine } from '../source-links.tsx';
import { colours } from './colours.ts';
import { lineMarks, setMarks } from './line-marks.ts';
import type { Marks } from './marks.ts';
import { theme } from './theme.ts';

export interface EditorProps {
  name: string;
  text: string;
  marks: Marks;
  /** Without it, the text cannot be edited. */
  onChange?: (text: string) => void;
}

const HINT = 'Paste an XR and its Composition, with --- between them, or drop files here.';

export function CodeMirror({ name, text, marks, onChange }: EditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const sought = useSoughtLine(name);
  const report = useEffectEvent((edited: string) => onChange?.(edited));
  const create = useEffectEvent(
    (parent: ShadowRoot) =>
      new EditorView({ parent, doc: text, extensions: [basics(name), onChange ? editing(report) : reading] }),
  );

  useLayoutEffect(() => {
    if (!host.current) return undefined;
    // In a document, CodeMirror adds a style element, which the content security policy refuses. In a shadow root it
    // adopts a constructed style sheet.
    const created = create(host.current.shadowRoot ?? host.current.attachShadow({ mode: 'open' }));
    view.current = created;
    return () => created.destroy();
  }, []);

  useLayoutEffect(() => {
    if (!view.current) return;
    const { state } = view.current;
    const insert = state.toText(text);
    if (!insert.eq(state.doc))
      view.current.dispatch({
        changes: { from: 0, to: state.doc.length, insert },
        annotations: Transaction.remote.of(true),
      });
    view.current.dispatch({ effects: setMarks.of(marks) });
  }, [text, marks]);

  useLayoutEffect(() => {
    if (!view.current || !sought) return;
    const { doc } = view.current.state;
    const { from } = doc.line(Math.min(sought.line, doc.lines));
    host.current?.scrollIntoView({ block: 'nearest' });
    view.current.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
    view.current.focus();
  }, [sought]);

  return <div ref={host} className="editor" />;
}

function basics(name: string): Extension {
  return [
    theme,
    lineNumbers(),
    lineMarks,
    colours,
    highlightActiveLine(),
    highlightSpecialChars(),
    EditorState.tabSize.of(2),
    EditorView.contentAttributes.of({ 'aria-label': `Text of ${name}`, tabindex: '0' }),
    // The page renders on Ctrl+Enter.
    keymap.of([...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'), ...searchKeymap]),
  ];
}

const reading = EditorState.readOnly.of(true);

function editing(onChange: (text: string) => void): Extension {
  return [
    history(),
    keymap.of(historyKeymap),
    placeholder(HINT),
    EditorView.domEventHandlers({
      // The page adds dropped files, whose text CodeMirror would otherwise insert.
      drop: ({ dataTransfer }) => dataTransfer?.types.includes('Files'),
      beforeinput: typeOverSelection,
    }),
    EditorView.updateListener.of(({ transactions, state }) => {
      if (transactions.some((change) => change.docChanged && !change.annotation(Transaction.remote)))
        onChange(state.doc.toString());
    }),
  ];
}

/** Left to Chrome, this copies the selection's colour into a style attribute, which the policy refuses. */
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  if (inputType !== 'insertText' || data === null || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
  return true;
}
