import { limitExport } from '../limits.ts';
import { type DocumentCutter, PIECE_CHARACTERS, type Piece } from './piece.ts';

const MARK = /["'#{}[\]\n]/g;
const IN_DOUBLE_QUOTES = /["\\\n]/g;
const IN_SINGLE_QUOTES = /['\n]/g;
const IN_COMMENT = /\n/g;
const ENDS_IN_ITEMS_KEY = /[\s{,]("items"|items)\s*:\s*$/;
/** Enough to hold that key with the white space around it. */
const LOOK_BEHIND = 200;

/** Cuts a document in JSON, or in YAML's flow style as `kubectl -o kyaml` prints it, by counting brackets. */
export class FlowCutter implements DocumentCutter {
  line: number;
  hasEnded = false;
  readonly #emit: (piece: Piece) => void;
  readonly #firstLine: number;
  /** What ends the string or comment that it is in. */
  #pattern = MARK;
  #isEscaped = false;
  #depth = 0;
  /** While it is in the list of items, the depth between two of them. */
  #listDepth: number | undefined;
  #role: Piece['role'] | 'list' = 'document';
  #outside = '';
  #items = '';
  #itemLines: number[] = [];
  #itemsLine = 0;
  /** The text that is being taken, and the offset up to which it has been added to the items or the outside. */
  #text = '';
  #kept = 0;
  #previous = ' ';

  constructor(line: number, emit: (piece: Piece) => void) {
    this.line = line;
    this.#firstLine = line;
    this.#emit = emit;
  }

  take(text: string, start: number): number {
    [this.#text, this.#kept] = [text, start];
    let offset = start;
    while (offset < text.length && !this.hasEnded) {
      if (this.#isEscaped) {
        this.#isEscaped = false;
        if (text[offset++] === '\n') this.line++;
        continue;
      }
      const pattern = this.#pattern;
      pattern.lastIndex = offset;
      if (!pattern.test(text)) {
        offset = text.length;
        break;
      }
      offset = pattern.lastIndex;
      this.#meet(text[offset - 1] ?? '', offset - 1);
    }
    this.#keep(offset);
    this.#previous = text[offset - 1] ?? this.#previous;
    return offset;
  }

  end(): void {
    this.hasEnded = true;
    // A list that is still open was cut short, and is left without its bracket for the parser to refuse.
    if (this.#listDepth !== undefined) this.#emitItems('');
    if (this.#role !== 'list') this.#emit({ role: this.#role, text: this.#outside, line: this.#firstLine });
  }

  #meet(mark: string, at: number): void {
    if (mark === '\n') this.line++;
    if (this.#pattern !== MARK) {
      if (mark === '\\') this.#isEscaped = true;
      else if (mark !== '\n' || this.#pattern === IN_COMMENT) this.#pattern = MARK;
    } else if (mark === '{' || mark === '[') this.#open(mark, at);
    else if (mark === '}' || mark === ']') this.#close(at);
    else if (mark === '"') this.#pattern = IN_DOUBLE_QUOTES;
    else if (mark !== '\n') {
      // Within a plain scalar, these two are ordinary characters. A doubled quote opens its string again.
      const before = this.#text[at - 1] ?? this.#previous;
      if (mark === '#' && /\s/.test(before)) this.#pattern = IN_COMMENT;
      if (mark === "'" && /[\s,:{[']/.test(before)) this.#pattern = IN_SINGLE_QUOTES;
    }
  }

  #open(bracket: string, at: number): void {
    if (this.#depth === this.#listDepth) {
      this.#keep(at);
      if (this.#items.length >= PIECE_CHARACTERS) {
        this.#items = this.#items.replace(/,(\s*)$/, '$1');
        this.#emitItems(']');
      }
      this.#itemLines.push(this.line);
    } else if (bracket === '[' && this.#depth <= 1 && this.#listDepth === undefined) {
      this.#keep(at);
      if (this.#depth === 0 || ENDS_IN_ITEMS_KEY.test(this.#outside.slice(-LOOK_BEHIND))) {
        this.#keep(at + 1);
        this.#role = this.#depth === 0 ? 'list' : 'envelope';
        this.#listDepth = this.#depth + 1;
        this.#itemsLine = this.line;
      }
    }
    this.#depth++;
  }

  #close(at: number): void {
    if (this.#depth === this.#listDepth) {
      this.#keep(at);
      this.#emitItems(']');
      this.#listDepth = undefined;
    }
    if (--this.#depth > 0) return;
    this.#keep(at + 1);
    this.end();
  }

  #keep(end: number): void {
    const text = this.#text.slice(this.#kept, end);
    this.#kept = end;
    if (this.#listDepth === undefined) this.#outside += text;
    else this.#items += text;
    limitExport('one object', Math.max(this.#outside.length, this.#items.length - PIECE_CHARACTERS));
  }

  #emitItems(bracket: string): void {
    this.#emit({ role: 'items', text: `[${this.#items}${bracket}`, line: this.#itemsLine, itemLines: this.#itemLines });
    [this.#items, this.#itemLines, this.#itemsLine] = ['', [], this.line];
  }
}
