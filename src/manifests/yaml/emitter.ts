import { Buffer } from 'node:buffer';
import { UnsupportedError } from '../../support/errors.ts';
import { isBreak } from './characters.ts';
import { MAX_DEPTH, MAX_WRITTEN_CHARACTERS, TOO_DEEP, TOO_MUCH_WRITTEN } from './limits.ts';
import { BREAK, type Layout, type Quote, writeString } from './string-styles.ts';

/** What a value is to the emitter. A string is quoted as needed; `verbatim` is for numbers, booleans and null. */
export type Shape<Value> =
  | string
  | { readonly kind: 'verbatim'; readonly text: string }
  | { readonly kind: 'binary'; readonly bytes: Uint8Array }
  | { readonly kind: 'list'; readonly items: readonly Value[] }
  | { readonly kind: 'mapping'; readonly keys: readonly Value[]; readonly values: readonly Value[] };

export interface EmitterOptions<Value> {
  /**
   * Whose output to match. `libyaml` indents by two, with dashes in line with their key. `yaml.v2` does too, but folds
   * near column 80 and escapes emoji. `yaml.v3` indents by four, dashes included, and also escapes emoji.
   */
  readonly layout: Layout;
  /** Describes one value, with a mapping's entries in the order to write them. */
  shape(value: Value): Shape<Value>;
  /** The quotes for a string that would read as another type without them. */
  quoteFor(text: string): Quote | undefined;
}

/** Writes one document in block style, with a final line break and no `---`. */
export function emitYaml<Value>(value: Value, options: EmitterOptions<Value>): string {
  return new Emitter(options).node(value, -1, 0, 'root', 0);
}

/** What stands before a node on its line: nothing, `key:`, a dash, or the `?` or `:` of a long key. */
type Place = 'root' | 'value' | 'item' | 'explicit';

const MAX_SIMPLE_KEY_BYTES = 128;

class Emitter<Value> {
  private readonly options: EmitterOptions<Value>;

  constructor(options: EmitterOptions<Value>) {
    this.options = options;
  }

  /** The text of a node from `column` on, inside a collection at `outerIndent`, up to and with its last line break. */
  node(value: Value, outerIndent: number, column: number, place: Place, depth: number): string {
    const shape = this.options.shape(value);
    const gap = place === 'root' ? '' : ' ';
    if (typeof shape === 'string') return gap + this.string(shape, outerIndent, column + gap.length, place);
    if (shape.kind === 'verbatim') return `${gap}${shape.text}\n`;
    if (shape.kind === 'binary')
      return `${gap}!!binary ${this.string(base64Lines(shape.bytes), outerIndent, column, place)}`;
    if (depth >= MAX_DEPTH) throw new UnsupportedError(TOO_DEEP);

    const isList = shape.kind === 'list';
    if ((isList ? shape.items : shape.keys).length === 0) return isList ? `${gap}[]\n` : `${gap}{}\n`;
    const staysLevel = isList && place === 'value' && this.options.layout !== 'yaml.v3';
    const indent = staysLevel ? outerIndent : this.indentInside(outerIndent, place);
    const margin = ' '.repeat(indent);
    const lead = place === 'value' ? `\n${margin}` : margin.slice(column);
    return (
      lead +
      (isList ? this.items(shape.items, margin, depth + 1) : this.entries(shape.keys, shape.values, margin, depth + 1))
    );
  }

  private items(items: readonly Value[], margin: string, depth: number): string {
    let text = '';
    for (const item of items) {
      text += `${text === '' ? '' : margin}-${this.node(item, margin.length, margin.length + 1, 'item', depth)}`;
      checkSize(text);
    }
    return text;
  }

  private entries(keys: readonly Value[], values: readonly Value[], margin: string, depth: number): string {
    const indent = margin.length;
    let text = '';
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i] as Value;
      const value = values[i] as Value;
      const simple = this.simpleKey(key);
      if (i > 0) text += margin;
      if (simple === undefined) {
        text += `?${this.node(key, indent, indent + 1, 'explicit', depth)}`;
        text += `${margin}:${this.node(value, indent, indent + 1, 'explicit', depth)}`;
      } else {
        text += `${simple}:${this.node(value, indent, indent + simple.length + 1, 'value', depth)}`;
      }
      checkSize(text);
    }
    return text;
  }

  /** The text of a key that needs no `?`. */
  private simpleKey(key: Value): string | undefined {
    const shape = this.options.shape(key);
    if (typeof shape !== 'string') return shape.kind === 'verbatim' ? shape.text : undefined;
    const isLong = shape.length * 3 > MAX_SIMPLE_KEY_BYTES && Buffer.byteLength(shape) > MAX_SIMPLE_KEY_BYTES;
    if (isLong || BREAK.test(shape)) return undefined;
    return writeString(shape, this.options.quoteFor(shape), this.options.layout, 0, -Infinity);
  }

  private string(text: string, outerIndent: number, column: number, place: Place): string {
    const { layout } = this.options;
    const indent = place === 'root' ? this.indentInside(0, 'value') : this.indentInside(outerIndent, place);
    const written = writeString(text, this.options.quoteFor(text), layout, indent, column);
    return isBreak(written.charCodeAt(written.length - 1)) ? written : `${written}\n`;
  }

  private indentInside(outerIndent: number, place: Place): number {
    if (place === 'root') return 0;
    const roundsUp = this.options.layout === 'yaml.v3' && place !== 'item';
    return roundsUp ? outerIndent + 4 - (outerIndent % 4) : outerIndent + 2;
  }
}

/** A small value can hold the same part many times over. */
function checkSize(text: string): void {
  if (text.length > MAX_WRITTEN_CHARACTERS) throw new UnsupportedError(TOO_MUCH_WRITTEN);
}

/** Go breaks base64 into lines of 70 characters, unless it is shorter than one. */
function base64Lines(bytes: Uint8Array): string {
  const encoded = Buffer.from(bytes).toString('base64');
  return encoded.length < 70 ? encoded : encoded.replace(/.{1,70}/g, '$&\n');
}
