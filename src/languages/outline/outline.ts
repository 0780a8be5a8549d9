import { closes, endOfStatement, INDENT, type Language, opens, partnersOf, type Token, tokensOf } from './tokens.ts';

/** Tokens by their indexes, without the one at `to`. */
export interface Range {
  readonly from: number;
  readonly to: number;
}

/** What stands before a block, which starts at `to`: a condition, a loop, or a function's signature. */
export interface Header extends Range {
  readonly isCondition: boolean;
}

export interface Definition extends Range {
  readonly name: string;
  /** The index of that name. */
  readonly at: number;
  readonly isFunction: boolean;
  /** The function that it is local to. */
  readonly scope: Range | undefined;
}

/** A key and its value in a map that is written out. */
export interface Entry extends Range {
  readonly key: string;
  /** The indexes of the map's braces. */
  readonly map: Range;
}

const CONDITION = /^(if|elif|while|case)$/;
const OTHER_HEADER = /^(else|for|default|except|catch)$/;
const FUNCTION = /^(def|func|function)$/;
const MODIFIER = /^(export|const|let|var|async)$/;

/** The rough structure of a file of Python, Go or JavaScript, as far as its tokens tell. */
export class Outline {
  readonly text: string;
  readonly language: Language;
  readonly tokens: readonly Token[];
  readonly partners: ReadonlyMap<number, number>;
  readonly headers: Header[] = [];
  readonly definitions: Definition[] = [];
  readonly entries: Entry[] = [];
  /** The functions that are in no other, methods too. */
  readonly functions: Range[] = [];

  constructor(text: string, language: Language) {
    this.text = text;
    this.language = language;
    this.tokens = tokensOf(text, language);
    this.partners = partnersOf(this.tokens);
    let depth = 0;
    for (const [index, token] of this.tokens.entries()) {
      this.#addDefinition(index, depth === 0);
      this.#addHeader(index);
      if (token.text === '{') this.#addEntries(index);
      depth += Number(opens(token)) - Number(closes(token));
    }
  }

  textAt(index: number): string {
    return this.tokens[index]?.text ?? '';
  }

  /** The same however the code is laid out. */
  codeOf({ from, to }: Range): string {
    return this.tokens
      .slice(from, to)
      .map(({ text }) => text)
      .join(' ');
  }

  /** As it is written, on one line. */
  quote({ from, to }: Range): string {
    return this.tokens
      .slice(from, to)
      .map(({ text, offset }, index) => (index > 0 && /\s/.test(this.text.charAt(offset - 1)) ? ` ${text}` : text))
      .join('');
  }

  /** The first token from an index on that is wanted, outside any brackets that open on the way. */
  find(from: number, isWanted: (text: string, index: number) => boolean): number | undefined {
    for (let index = from; index < this.tokens.length && !closes(this.tokens[index]); index++) {
      if (isWanted(this.textAt(index), index)) return index;
      index = Math.max(index, this.partners.get(index) ?? index);
    }
    return undefined;
  }

  #endOfStatement(from: number): number {
    return endOfStatement(this.tokens, this.partners, from);
  }

  #addHeader(from: number): void {
    const keyword = this.textAt(from);
    if (![CONDITION, OTHER_HEADER, FUNCTION].some((pattern) => pattern.test(keyword))) return;
    const before = this.textAt(from - 1);
    const isStatement = this.tokens[from]?.startsStatement || /^(async|export)$/.test(before);
    if (!isStatement && (this.language === 'Python' || !/^(\}|else)$/.test(before))) return;
    const start = this.#startOfBlock(from);
    if (start === undefined) return;
    const to = /^[{⇥]$/.test(this.textAt(start)) ? start + 1 : start;
    this.headers.push({ from, to, isCondition: CONDITION.test(keyword) });
    if (FUNCTION.test(keyword) && from >= (this.functions.at(-1)?.to ?? 0))
      this.functions.push({ from, to: this.#endOfStatement(from) });
  }

  /** The bracket that opens a header's block, or else its first token. */
  #startOfBlock(from: number): number | undefined {
    const keyword = this.textAt(from);
    const findInStatement = (isWanted: (text: string, index: number) => boolean): number | undefined => {
      // A semicolon in a header of Go starts a statement, but no line.
      const isPast = (index: number): boolean =>
        Boolean(this.tokens[index]?.startsStatement) && this.tokens[index]?.line !== this.tokens[index - 1]?.line;
      const found = this.find(from + 1, (text, index) => isWanted(text, index) || isPast(index));
      return found !== undefined && isWanted(this.textAt(found), found) ? found : undefined;
    };
    if (this.language === 'Python' || keyword === 'case' || keyword === 'default') {
      let colon = findInStatement((text) => text === ':');
      const isField = keyword === 'default' && colon !== from + 1;
      if (
        colon === undefined ||
        isField ||
        (keyword !== 'default' && !/^(else|except)$/.test(keyword) && colon === from + 1)
      )
        return undefined;
      // In JavaScript, a case with no code shares that of the next.
      while (colon !== undefined && this.language === 'JavaScript' && /^(case|default)$/.test(this.textAt(colon + 1)))
        colon = this.find(colon + 1, (text) => text === ':');
      return colon === undefined ? undefined : colon + 1;
    }
    if (keyword === 'else') return this.textAt(from + 1) === 'if' ? undefined : from + 1;
    if (this.language === 'JavaScript' && keyword !== 'function' && this.textAt(from + 1) === '(')
      return (this.partners.get(from + 1) ?? from) + 1;
    // Go has no space before the brace of a literal, and JavaScript has a colon before that of a type.
    const isBlock = (index: number): boolean =>
      this.language === 'Go'
        ? /\s/.test(this.text.charAt((this.tokens[index]?.offset ?? 0) - 1))
        : !/^[:<|]$/.test(this.textAt(index - 1));
    return findInStatement((text, index) => text === '{' && isBlock(index));
  }

  #addDefinition(from: number, isAtTop: boolean): void {
    if (!this.tokens[from]?.startsStatement) return;
    let at = from;
    while (MODIFIER.test(this.textAt(at))) at++;
    const isFunction = FUNCTION.test(this.textAt(at));
    if (isFunction) at++;
    const name = this.textAt(at);
    if (this.tokens[at]?.kind !== 'word' || [CONDITION, OTHER_HEADER, /^try$/].some((word) => word.test(name))) return;
    const to = this.#endOfStatement(from);
    const hasType = this.textAt(at + 1) === ':' || (at > from && this.textAt(at + 1) !== ',');
    const sign = this.find(at + 1, (text, index) => /^:?=$/.test(text) || text === INDENT || index >= to || !hasType);
    if (isFunction ? !isAtTop : sign === undefined || sign >= to || !/^:?=$/.test(this.textAt(sign))) return;
    const last = this.functions.at(-1);
    const scope = last && from < last.to ? last : undefined;
    this.definitions.push({ from, to, name, at, isFunction, scope });
  }

  #addEntries(opener: number): void {
    const map = { from: opener, to: this.partners.get(opener) ?? opener };
    for (let from = opener + 1; from < map.to; ) {
      const { kind, text = '' } = this.tokens[from] ?? {};
      const isKey = kind === 'string' || /^\d/.test(text) || (kind === 'word' && this.language === 'JavaScript');
      const to = this.find(from, (other) => other === ',') ?? map.to;
      if (isKey && this.textAt(from + 1) === ':') this.entries.push({ from, to, key: contentOf(text), map });
      from = to + 1;
    }
  }
}

/** A string without its quotes. */
export const contentOf = (text: string): string => text.replace(/^\w*["`]([^]*)["`]$/, '$1');

export const isIn = ({ from, to }: Range, index: number): boolean => from <= index && index < to;
