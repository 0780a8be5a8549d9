import { EditorView } from '@codemirror/view';

/** The page's style sheets do not reach into the editor's shadow root, but their variables do. */
export const theme = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { font: 'var(--code)' },
  '.cm-content': { padding: '0.5rem 0', caretColor: 'var(--text)' },
  '.cm-placeholder': { color: 'var(--muted)', whiteSpace: 'normal' },
  '.cm-specialChar': { color: 'var(--bad)' },
  '.cm-gutters': { border: 'none', backgroundColor: 'var(--surface)', color: 'var(--muted)' },
  '.cm-lineNumbers': { minWidth: '2.5rem' },
  '.cm-activeLine': { backgroundColor: 'transparent' },
  '&.cm-focused .cm-activeLine': { backgroundColor: 'var(--accent-wash)' },

  '.cm-panels': { backgroundColor: 'var(--sunken)', color: 'var(--text)' },
  '.cm-panels-bottom': { borderTop: '1px solid var(--line)' },
  '.cm-button, .cm-textfield': {
    border: '1px solid var(--line-strong)',
    background: 'var(--surface)',
    color: 'inherit',
  },
  '.cm-searchMatch': { backgroundColor: 'var(--good-mark)' },

  '.token-key': { color: 'var(--code-key)' },
  '.token-number, .token-boolean, .token-null, .token-action': { color: 'var(--code-literal)' },
  '.token-comment': { color: 'var(--muted)' },

  '.signs': { width: '1rem', textAlign: 'center' },
  '.sign-error': { color: 'var(--bad)' },
  '.sign-warning': { color: 'var(--warn)', fontWeight: 'bold' },
  '.sign-ran': { color: 'var(--good)' },
  '.line-error': { backgroundColor: 'var(--bad-wash)' },
  '.line-warning': { backgroundColor: 'var(--warn-wash)' },
  '.line-missed': { backgroundColor: 'var(--hover)' },
});
