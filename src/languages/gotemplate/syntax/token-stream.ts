import { sprintf } from '../../go/format.ts';
import { quote } from '../../go/strconv-quote.ts';
import { Fault } from '../errors.ts';
import { type Delimiters, Lexer, type Token, type TokenKind } from './lexer.ts';
import type { Source } from './source.ts';

/** Tokens with look-ahead, and syntax errors in Go's words. Those point at the last token that was looked at. */
export class TokenStream {
  /** Where the action being parsed opened. An error on a later line mentions it. */
  actionOffset: number | undefined;
  furthestOffset = 0;
  private readonly source: Source;
  private readonly lexer: Lexer;
  private readonly ahead: Token[] = [];

  constructor(source: Source, delimiters: Delimiters) {
    this.source = source;
    this.lexer = new Lexer(source.bytes, delimiters);
  }

  peek(distance = 0): Token {
    for (;;) {
      const token = this.ahead[distance];
      if (token) return token;
      const fresh = this.lexer.next();
      this.furthestOffset = fresh.offset;
      this.ahead.push(fresh);
    }
  }

  /** The first token after the next one that is not a space. */
  peekSecond(): Token {
    return this.peek(this.peek(1).kind === 'space' ? 2 : 1);
  }

  next(): Token {
    const token = this.peek();
    this.ahead.shift();
    return token;
  }

  /** Drops any space, and shows what follows it. */
  skipSpace(): Token {
    if (this.peek().kind === 'space') this.next();
    return this.peek();
  }

  nextAfterSpace(): Token {
    this.skipSpace();
    return this.next();
  }

  expect(kind: TokenKind, context: string): Token {
    const token = this.nextAfterSpace();
    return token.kind === kind ? token : this.unexpected(token, context);
  }

  /** `places` are any that the message names itself. */
  fail(message: string, offset = this.furthestOffset, places: readonly string[] = []): never {
    const place = `${this.source.name}:${this.source.lineAt(offset)}`;
    throw new Fault(`template: ${place}: ${message}`, offset, [place, ...places]);
  }

  unexpected(token: Token, context: string): never {
    if (token.kind !== 'error') this.fail(`unexpected ${describe(token)} in ${context}`);
    const { source } = this;
    const actionLine = source.lineAt(this.actionOffset ?? token.offset);
    if (actionLine === source.lineAt(token.offset)) this.fail(token.text);
    const subject = token.text.endsWith(' action') ? token.text : `${token.text} in action`;
    const start = `${source.name}:${actionLine}`;
    return this.fail(`${subject} started at ${start}`, this.furthestOffset, [start]);
  }
}

/** Whether a token is this keyword or symbol, and not text that merely looks like it. */
export function spells(token: Token, text: string): boolean {
  return token.text === text && (token.kind === 'keyword' || token.kind === 'symbol');
}

function describe({ kind, text }: Token): string {
  if (kind === 'end-of-input') return 'EOF';
  if (kind === 'keyword') return `<${text}>`;
  return text.length > 10 ? sprintf('%.10q...', [text]) : quote(text);
}
