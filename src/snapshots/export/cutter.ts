import { limitExport } from '../limits.ts';
import { BlockCutter, SEPARATOR } from './block-cutter.ts';
import { FlowCutter } from './flow-cutter.ts';
import type { DocumentCutter, Piece } from './piece.ts';

const FIRST_CHARACTER = /[^ \t]/g;

/** Cuts an export into pieces as its text arrives, without parsing it, so that nothing ever holds the whole of it. */
export class Cutter {
  #pieces: Piece[] = [];
  #document: DocumentCutter | undefined;
  #line = 1;
  /** The start of a line whose end has not arrived. */
  #rest = '';
  /** Carriage returns at the end of the last text, which a line feed may follow. */
  #returns = '';

  /** Gives the pieces that this text completes. */
  add(saved: string): Piece[] {
    const joined = this.#returns + saved;
    this.#returns = /\r{0,2}$/.exec(joined.slice(-2))?.[0] ?? '';
    const fresh = joined.slice(0, joined.length - this.#returns.length).replace(/\r\r?\n|\r/g, '\n');
    const isStillInLine = this.#document instanceof BlockCutter && !fresh.includes('\n');
    // Files that were joined with `cat` have a byte-order mark at the start of each part.
    this.#rest = isStillInLine ? this.#rest + fresh : this.#cut((this.#rest + fresh).replace(/^\ufeff/gm, ''));
    limitExport('one object', this.#rest.length);
    return this.#pieces.splice(0);
  }

  end(): Piece[] {
    const isLineOpen = this.#rest !== '' || this.#returns !== '';
    const pieces = isLineOpen ? this.add('\n') : [];
    this.#document?.end();
    return [...pieces, ...this.#pieces];
  }

  /** Gives what cannot be taken yet. */
  #cut(text: string): string {
    for (let offset = 0; ; ) {
      const next = this.#document ? this.#continueDocument(this.#document, text, offset) : this.#seek(text, offset);
      if (!next.canGoOn) return text.slice(next.offset);
      offset = next.offset;
    }
  }

  #continueDocument(document: DocumentCutter, text: string, start: number): { offset: number; canGoOn: boolean } {
    const offset = document.take(text, start);
    if (document.hasEnded) [this.#document, this.#line] = [undefined, document.line];
    return { offset, canGoOn: document.hasEnded };
  }

  /** Starts a document, or passes a line that lies between two. */
  #seek(text: string, offset: number): { offset: number; canGoOn: boolean } {
    const emit = (piece: Piece): void => void this.#pieces.push(piece);
    FIRST_CHARACTER.lastIndex = offset;
    const first = FIRST_CHARACTER.exec(text)?.[0];
    if (first === '{' || first === '[') {
      this.#document = new FlowCutter(this.#line, emit);
      return { offset, canGoOn: true };
    }
    if (first !== undefined && !'\n#-'.includes(first)) {
      this.#document = new BlockCutter(this.#line, emit);
      return { offset, canGoOn: true };
    }
    const end = text.indexOf('\n', offset);
    if (end < 0) return { offset, canGoOn: false };
    if (first === '-' && !SEPARATOR.test(text.slice(offset, end))) {
      this.#document = new BlockCutter(this.#line, emit);
      return { offset, canGoOn: true };
    }
    this.#line++;
    return { offset: end + 1, canGoOn: true };
  }
}
