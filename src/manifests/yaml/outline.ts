import type { Path, Position } from '../../support/location.ts';
import type { Dialect } from './dialect.ts';
import { JsonReader } from './json-reader.ts';
import { kubernetesDialect } from './kubernetes-dialect.ts';
import { Lines, shift } from './lines.ts';
import { normalize, readDocument } from './read.ts';
import { sourceOffsets } from './source-offsets.ts';
import { type Piece, readPieces } from './stream.ts';

/** The text of one document, and where it starts in its stream. */
export interface DocumentSource {
  readonly syntax: Piece['syntax'];
  readonly text: string;
  readonly origin: Position;
}

export function sourceOf({ syntax, start, end }: Piece, text: string, lines: Lines): DocumentSource {
  return { syntax, text: text.slice(start, end), origin: lines.positionOf(start) };
}

/** Where a document's first key is, if only comments and a separator come before it. This spares reading it again. */
export function plainStartOf({ text, origin }: DocumentSource): Position | undefined {
  const before = /^(?:(?:#[ -~]*|---)?\n){0,100}(?=[A-Za-z]+:[ \n])/.exec(text)?.[0];
  return before === undefined ? undefined : shift({ line: before.split('\n').length, column: 1 }, origin);
}

/** One outline for each document that `readYamlStream` returns for the same text, in the same order. */
export function outlineStream(text: string): Outline[] {
  const lines = new Lines(text);
  return readPieces(text)
    .filter((piece) => piece.value !== null)
    .map((piece) => new Outline(sourceOf(piece, text, lines)));
}

interface OutlineNode {
  readonly offset: number;
  readonly text?: string;
  readonly items?: readonly OutlineNode[];
  readonly entries?: Map<string, Entry>;
}

interface Entry {
  /** Where the key is, or the item itself. */
  readonly offset: number;
  readonly node: OutlineNode;
}

interface OutlineKey {
  /** Absent for `<<`. */
  readonly name: string | undefined;
  readonly offset: number;
}

/** Builds places instead of values. It only meets text that `kubernetesDialect` has accepted. */
const outlineDialect: Dialect<OutlineNode, OutlineKey, OutlineNode & { entries: Map<string, Entry> }> = {
  scalar: ({ text, offset }) => ({ text, offset }),
  list: (items, offset) => ({ items, offset }),
  key(scalar) {
    const key = kubernetesDialect.key(scalar);
    return { name: typeof key === 'string' ? key : undefined, offset: scalar.offset };
  },
  collectionKey: (_, offset) => ({ name: '', offset }),
  startMapping: (offset) => ({ offset, entries: new Map() }),
  set({ entries }, { name, offset }, node) {
    if (name !== undefined) {
      entries.set(name, { offset, node });
      return;
    }
    for (const source of node.items?.toReversed() ?? [node]) {
      for (const [key, entry] of source.entries ?? []) entries.set(key, entry);
    }
  },
  endMapping: (mapping) => mapping,
  word: ({ problem }) => problem,
};

/** Finds where the parts of one document are written. The document is read again on the first question. */
export class Outline {
  private readonly source: DocumentSource;
  private parsed: { readonly text: string; readonly lines: Lines; readonly root: OutlineNode } | undefined;
  private readonly strings = new Map<OutlineNode, { readonly lines: Lines; readonly offsets: Uint32Array }>();

  constructor(source: DocumentSource) {
    this.source = source;
  }

  /**
   * The position in the stream of the key or item at a path, or of its nearest ancestor that exists. A path through
   * an alias leads to the anchor. With `within`, it is the position of that character of the string at the path.
   */
  positionOf(path: Path, within?: Position): Position {
    this.parsed ??= parse(this.source);
    const { text, lines, root } = this.parsed;
    const { entry, exact } = find(root, path);
    const inString = exact && within !== undefined ? this.offsetInString(text, entry.node, within) : undefined;
    return shift(lines.positionOf(inString ?? entry.offset), this.source.origin);
  }

  private offsetInString(source: string, node: OutlineNode, { line, column }: Position): number | undefined {
    const { text } = node;
    if (!text) return undefined;
    const string = this.strings.get(node) ?? {
      lines: new Lines(text),
      offsets: sourceOffsets(source, node.offset, text),
    };
    this.strings.set(node, string);
    const start = string.lines.startOf(line) ?? text.length;
    const end = (string.lines.startOf(line + 1) ?? text.length + 1) - 1;
    const index = column === undefined ? Math.max(text.slice(start, end).search(/\S/), 0) : column - 1;
    return string.offsets[Math.min(start + index, end, text.length - 1)];
  }
}

function parse(source: DocumentSource): { text: string; lines: Lines; root: OutlineNode } {
  const text = source.syntax === 'json' ? source.text : normalize(source.text);
  const root =
    source.syntax === 'json' ? new JsonReader(text, outlineDialect).value() : readDocument(text, outlineDialect).value;
  return { text, lines: new Lines(text), root };
}

function find(root: OutlineNode, path: Path): { entry: Entry; exact: boolean } {
  let entry: Entry = { offset: root.offset, node: root };
  for (const step of path) {
    const item = entry.node.items?.[Number(step)];
    const next = item === undefined ? entry.node.entries?.get(String(step)) : { offset: item.offset, node: item };
    if (next === undefined) return { entry, exact: false };
    entry = next;
  }
  return { entry, exact: true };
}
