import { RangeSet, StateEffect, StateField, type Text } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter } from '@codemirror/view';
import type { Mark, Marks } from './marks.ts';

/** A sign beside the line, so that colour is never the only signal. */
class Sign extends GutterMarker {
  readonly line: Decoration;
  readonly #symbol: string;
  readonly #title: string;

  constructor(mark: Mark, symbol: string, title: string) {
    super();
    this.elementClass = `sign-${mark}`;
    this.line = Decoration.line({ class: `line-${mark}` });
    this.#symbol = symbol;
    this.#title = title;
  }

  override toDOM(): Node {
    return Object.assign(document.createElement('span'), { textContent: this.#symbol, title: this.#title });
  }
}

const SIGNS: Readonly<Record<Mark, Sign>> = {
  error: new Sign('error', '✕', 'Error'),
  warning: new Sign('warning', '!', 'Warning'),
  ran: new Sign('ran', '✓', 'Ran'),
  missed: new Sign('missed', '○', 'Did not run'),
};

interface Drawn {
  readonly signs: RangeSet<GutterMarker>;
  readonly lines: DecorationSet;
}

export const setMarks = StateEffect.define<Marks>();

const NOTHING: Drawn = { signs: RangeSet.of<GutterMarker>([]), lines: Decoration.none };

export const lineMarks = StateField.define<Drawn>({
  create: () => NOTHING,
  update(drawn, { effects, newDoc, docChanged }) {
    const marks = effects.find((effect) => effect.is(setMarks))?.value;
    if (marks) return draw(marks, newDoc);
    return docChanged ? NOTHING : drawn;
  },
  provide: (field) => [
    EditorView.decorations.from(field, ({ lines }) => lines),
    gutter({ class: 'signs', markers: ({ state }) => state.field(field).signs }),
  ],
});

function draw(marks: Marks, doc: Text): Drawn {
  const placed = [...marks]
    .filter(([line]) => line <= doc.lines)
    .map(([line, mark]) => ({ at: doc.line(line).from, sign: SIGNS[mark] }));
  return {
    signs: RangeSet.of(
      placed.map(({ at, sign }) => sign.range(at)),
      true,
    ),
    lines: Decoration.set(
      placed.map(({ at, sign }) => sign.line.range(at)),
      true,
    ),
  };
}
