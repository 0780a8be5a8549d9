import { KclError, KclUnsupportedError } from '../errors.ts';
import type { Token, TokenKind } from './lexer.ts';
import type { Place } from './source.ts';

const MAX_NESTING = 200;

const BRACKETS = new Map([...'([{)]}'].map((bracket, position) => [bracket, position < 3 ? 1 : -1]));

const TOKEN_DESCRIPTIONS: Readonly<Partial<Record<TokenKind, string>>> = {
  end: 'the end of the code',
  newline: 'the end of the line',
  string: 'a string',
};

/** The parser's position in the tokens. Blocks are found by comparing the indentation that tokens carry. */
export class Cursor {
  token: Token;
  private readonly tokens: readonly Token[];
  private position = 0;
  private nesting = 0;
  private openBrackets = 0;
  private lastBlockEnd = -1;

  /** `tokens` closes with an `end` token, on which the cursor comes to rest. */
  constructor(tokens: readonly Token[]) {
    this.tokens = tokens;
    this.token = this.peek(0);
  }

  peek(distance = 1): Token {
    return this.tokens[Math.min(this.position + distance, this.tokens.length - 1)] as Token;
  }

  advance(): Token {
    const { token } = this;
    this.token = this.peek();
    this.position++;
    this.openBrackets += BRACKETS.get(token.text) ?? 0;
    return token;
  }

  is(text: string): boolean {
    return this.token.text === text;
  }

  atEnd(): boolean {
    return this.token.kind === 'end';
  }

  startsLine(): boolean {
    return this.position === 0 || this.peek(-1).kind === 'newline';
  }

  accept(text: string): boolean {
    if (!this.is(text)) return false;
    this.advance();
    return true;
  }

  skipNewline(): boolean {
    return this.accept('\n');
  }

  expect(text: string): Token {
    return this.is(text) ? this.advance() : this.unexpected(`'${text}'`);
  }

  /** A leading `$` lets a keyword serve as a name. */
  expectName(): string {
    if (this.token.kind !== 'name') this.unexpected('a name');
    const { text } = this.advance();
    return text.startsWith('$') ? text.slice(1) : text;
  }

  expectDottedNames(): string[] {
    const names = [this.expectName()];
    while (this.accept('.')) names.push(this.expectName());
    return names;
  }

  /** Parses the indented lines below a header whose `:` was just passed. A closing bracket also ends them. */
  block(parseLine: () => void): void {
    const headerIndent = this.token.indent;
    this.skipNewline();
    const { indent } = this.token;
    if (indent <= headerIndent) this.unexpected('an indented block');
    while (!this.atEnd() && !this.is('}') && !this.is(']') && !(this.startsLine() && this.token.indent < indent)) {
      this.expectIndent(indent);
      this.nested(parseLine);
      this.endLine(indent, headerIndent);
    }
    this.lastBlockEnd = this.position;
    const isBetween = this.startsLine() && this.token.indent > headerIndent && this.token.indent < indent;
    if (isBetween && this.openBrackets > 0) this.mistrustLayout('line this up with the lines of its block', this.token);
  }

  /**
   * KCL follows indentation inside brackets too, so an item that spans lines must end as deep as it began. If it does
   * not, blocks close in the wrong places, which gives an error or another program.
   */
  endLine(indent: number, headerIndent = -1): void {
    const last = this.peek(-1);
    const endsHere = (this.is('\n') || this.atEnd()) && !this.startsLine() && this.position !== this.lastBlockEnd;
    this.skipNewline();
    if (!endsHere) return;
    const advice = 'put the closing bracket on a line of its own, under the start of the line that opens it';
    if (last.indent <= headerIndent) this.mistrustLayout(advice, last);
    if (last.indent <= indent) return;
    if (this.openBrackets === 0) this.fail(`invalid indentation: ${advice}`, last);
    if (this.token.indent >= indent || this.is('else') || this.is('elif')) this.mistrustLayout(advice, last);
  }

  private mistrustLayout(advice: string, place: Place): never {
    throw new KclUnsupportedError(`KCL may end a block in the wrong place here: ${advice}`, place);
  }

  expectIndent(indent: number): void {
    if (this.startsLine() && this.token.indent !== indent) {
      this.fail('invalid indentation: this line does not line up with the lines of its block');
    }
  }

  nested<Result>(parse: () => Result): Result {
    if (++this.nesting > MAX_NESTING) {
      throw new KclUnsupportedError(`KCL code may nest at most ${MAX_NESTING} levels deep`, this.token);
    }
    const result = parse();
    this.nesting--;
    return result;
  }

  unexpected(wanted: string): never {
    const { kind, text } = this.token;
    const found = TOKEN_DESCRIPTIONS[kind] ?? `'${text}'`;
    return this.fail(`expected ${wanted}, got ${found}`);
  }

  fail(reason: string, place: Place = this.token): never {
    throw new KclError('InvalidSyntax', reason, place);
  }
}
