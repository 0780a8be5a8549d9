import { limitExport } from '../limits.ts';
import { type DocumentCutter, PIECE_CHARACTERS, type Piece } from './piece.ts';

export const SEPARATOR = /^---\s*(#|$)/;
const ITEMS_KEY = /^(items|"items"):\s*(#|$)/;
const ITEM = /^ *-(\s|$)/;
const BLANK = /^\s*(#|$)/;

/** Cuts a YAML document in block style. Indentation alone tells where an item of its List starts. */
export class BlockCutter implements DocumentCutter {
  line: number;
  hasEnded = false;
  readonly #emit: (piece: Piece) => void;
  readonly #firstLine: number;
  /** The lines that belong to no item. */
  readonly #outside: string[] = [];
  #place: 'start' | 'outside' | 'before-items' | 'items' = 'start';
  #hasItemsKey = false;
  #hasApiVersion = false;
  #indentation = 0;
  #items: string[] = [];
  #itemLines: number[] = [];
  #pieceCharacters = 0;
  #outsideCharacters = 0;

  constructor(line: number, emit: (piece: Piece) => void) {
    this.line = line;
    this.#firstLine = line;
    this.#emit = emit;
  }

  take(text: string, start: number): number {
    let offset = start;
    for (let end = text.indexOf('\n', offset); end >= 0; end = text.indexOf('\n', offset)) {
      const line = text.slice(offset, end);
      if (this.#startsAnother(line)) {
        this.end();
        break;
      }
      this.#add(line);
      this.line++;
      offset = end + 1;
    }
    return offset;
  }

  end(): void {
    this.hasEnded = true;
    this.#emitItems();
    const text = `${this.#outside.join('\n')}\n`;
    this.#emit({ role: this.#hasItemsKey ? 'envelope' : 'document', text, line: this.#firstLine });
  }

  /** `kubectl get … >> FILE` puts one List after another, with no separator. */
  #startsAnother(line: string): boolean {
    if (line.startsWith('---')) return SEPARATOR.test(line);
    return this.#hasItemsKey && this.#hasApiVersion && line.startsWith('apiVersion:');
  }

  #add(line: string): void {
    if (this.#place === 'items') {
      if (line[this.#indentation] === '-' && ITEM.test(line)) return this.#startItem(line);
      if (line[0] === ' ' || BLANK.test(line)) return this.#addToItem(line);
    } else if (this.#place !== 'outside' && ITEM.test(line)) {
      this.#hasItemsKey = this.#place === 'before-items';
      this.#indentation = line.indexOf('-');
      this.#place = 'items';
      return this.#startItem(line);
    }
    if (!BLANK.test(line)) this.#place = ITEMS_KEY.test(line) ? 'before-items' : 'outside';
    this.#hasItemsKey ||= line.startsWith('items: []');
    this.#hasApiVersion ||= line.startsWith('apiVersion:');
    this.#outside.push(line);
    this.#outsideCharacters += line.length + 1;
    limitExport('one object', this.#outsideCharacters);
  }

  #startItem(line: string): void {
    if (this.#pieceCharacters >= PIECE_CHARACTERS) this.#emitItems();
    this.#itemLines.push(this.line);
    this.#addToItem(line);
  }

  #addToItem(line: string): void {
    this.#items.push(line);
    this.#pieceCharacters += line.length + 1;
    if (this.#pieceCharacters > PIECE_CHARACTERS) limitExport('one object', this.#pieceCharacters - PIECE_CHARACTERS);
  }

  #emitItems(): void {
    const [line] = this.#itemLines;
    if (line === undefined) return;
    this.#emit({ role: 'items', text: `${this.#items.join('\n')}\n`, line, itemLines: this.#itemLines });
    [this.#items, this.#itemLines, this.#pieceCharacters] = [[], [], 0];
  }
}
