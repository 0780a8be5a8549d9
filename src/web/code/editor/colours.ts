import type { Range } from '@codemirror/state';
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import { tokensOf } from '../source-line.tsx';

/** Colours the lines in view, as an excerpt of them is coloured. */
export const colours = ViewPlugin.define(
  (view) => ({
    decorations: coloursIn(view),
    update({ docChanged, viewportChanged }: ViewUpdate): void {
      if (docChanged || viewportChanged) this.decorations = coloursIn(view);
    },
  }),
  { decorations: ({ decorations }) => decorations },
);

function coloursIn({ state: { doc }, viewport }: EditorView): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const line = doc.line(number);
    let { from } = line;
    for (const token of tokensOf(line.text)) {
      const to = from + token.length;
      if (typeof token !== 'string' && to > from)
        ranges.push(Decoration.mark({ class: `token-${token.type}` }).range(from, to));
      from = to;
    }
  }
  return Decoration.set(ranges);
}
