/*
 * Reads Python, Go and JavaScript only as far as telling code from what is not: comments, docstrings, imports, and all
 * that a formatter may change. Text that a compiler would refuse still gives tokens.
 */

export type Language = 'Python' | 'Go' | 'JavaScript';

export interface Token {
  /** A string has double quotes, whatever it was written with. */
  readonly text: string;
  readonly kind: 'word' | 'string' | 'symbol';
  readonly offset: number;
  readonly line: number;
  readonly startsStatement: boolean;
}

/** Python's indentation, as brackets. */
export const [INDENT, DEDENT] = ['⇥', '⇤'];
export const opens = (token?: Pick<Token, 'text'>): boolean => /^[([{⇥]$/.test(token?.text ?? '');
export const closes = (token?: Pick<Token, 'text'>): boolean => /^[)\]}⇤]$/.test(token?.text ?? '');

const QUOTED = String.raw`"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'`;
const C_COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const WORD = String.raw`\d[\w.]*|[\p{L}_$][\p{L}\p{N}_$]*`;
const SYMBOL = String.raw`[=!<>]==?|[-+*/%&|^:]=|[=-]>|&&|\|\||\?[?.]|\+\+|--|\S`;
const lexer = (comment: string, string: string): RegExp =>
  new RegExp(`(?<comment>${comment})|(?<string>${string})|(?<word>${WORD})|${SYMBOL}`, 'gu');
const LEXERS: Readonly<Record<Language, RegExp>> = {
  Python: lexer(
    String.raw`#.*|\\\r?\n`,
    String.raw`[rbfuRBFU]{0,2}(?:"""(?:[^\\]|\\[^])*?(?:"""|$)|'''(?:[^\\]|\\[^])*?(?:'''|$)|${QUOTED})`,
  ),
  Go: lexer(C_COMMENT, `${QUOTED}|\`[^\`]*\``),
  JavaScript: lexer(
    C_COMMENT,
    // The last is a regular expression, which stands only where a value can start.
    String.raw`${QUOTED}|\x60(?:[^\x60\\]|\\[^])*\x60|/(?<=(?:[=(,:[!&|?{;>]|return)\s{0,80}/)(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\])+/`,
  ),
};
const ENDS_EXPRESSION = /^([)\]};,{:]|\+\+|--)$/;
const CONTINUES = /^(\??\.|[?:+|&]|&&|\|\||\?\?)$/;
const BEFORE_WHOLE_VALUE = /^([-+*/:]?=|=>|[(,:[]|return|if|elif|while|assert)$/;
const AFTER_WHOLE_VALUE = /^([,:)\]}⇤]|=>)$/;

export function languageOf(file: string): Language | undefined {
  if (file.endsWith('.py')) return 'Python';
  if (file.endsWith('.go')) return 'Go';
  return /\.[cm]?[jt]sx?$/.test(file) ? 'JavaScript' : undefined;
}

export function tokensOf(text: string, language: Language): Token[] {
  const tokens = withoutDeclarations(lex(text, language), language);
  const partners = partnersOf(tokens);
  const isLayout = layoutAmong(tokens, partners, language);
  return tokens.filter((_, index) => !isLayout(index));
}

/** For each bracket, the index of the one that goes with it. */
export function partnersOf(tokens: readonly Token[]): Map<number, number> {
  const [partners, open] = [new Map<number, number>(), [] as number[]];
  for (const [index, token] of tokens.entries()) {
    if (opens(token)) open.push(index);
    const opener = closes(token) ? open.pop() : undefined;
    if (opener !== undefined) partners.set(opener, index).set(index, opener);
  }
  return partners;
}

/** The index after the statement that holds a token, which takes in its blocks. */
export function endOfStatement(tokens: readonly Token[], partners: ReadonlyMap<number, number>, from: number): number {
  let index = from;
  do index = Math.max(index, partners.get(index) ?? index) + 1;
  while (index < tokens.length && !tokens[index]?.startsStatement && !closes(tokens[index]));
  return index;
}

function lex(source: string, language: Language): Token[] {
  const tokens: Token[] = [];
  /** For each open bracket, whether statements stand in it. */
  const brackets: boolean[] = [];
  const indents = [0];
  let [line, counted, lineStart, isOnNewLine] = [1, 0, 0, true];
  const add = (text: string, kind: Token['kind'], offset: number, startsStatement = false): unknown =>
    tokens.push({ text, kind, offset, line, startsStatement });

  let end = 0;
  for (const { 0: written, index: offset, groups = {} } of source.matchAll(LEXERS[language])) {
    isOnNewLine ||= source.slice(end, offset).includes('\n');
    end = offset + written.length;
    if (groups.comment !== undefined) continue;
    for (; counted < offset; counted++) if (source[counted] === '\n') [line, lineStart] = [line + 1, counted + 1];
    const previous = tokens.at(-1);
    const isFirst = isOnNewLine && (language === 'Python' || followsStatement(previous, written));
    const starts =
      (brackets.at(-1) ?? true) && (isFirst || (language !== 'Python' && /^[;{]$/.test(previous?.text ?? '')));
    if (language === 'Python' && starts && isOnNewLine) {
      const width = offset - lineStart;
      for (; width < (indents.at(-1) ?? 0); indents.pop()) add(DEDENT, 'symbol', offset);
      if (width > (indents.at(-1) ?? 0)) {
        indents.push(width);
        add(INDENT, 'symbol', offset);
      }
    }
    const token = { text: written };
    if (groups.string === undefined) add(written, groups.word ? 'word' : 'symbol', offset, starts && !closes(token));
    else add(normalised(written, language), 'string', offset, starts);
    const isGroup = language === 'Go' && /^(const|var|type)$/.test(previous?.text ?? '');
    if (opens(token)) brackets.push(language !== 'Python' && (written === '{' || isGroup));
    if (closes(token)) brackets.pop();
    isOnNewLine = false;
  }
  for (; indents.length > 1; indents.pop()) add(DEDENT, 'symbol', source.length);
  return tokens;
}

function followsStatement(previous: Token | undefined, next: string): boolean {
  if (previous === undefined) return true;
  return (
    (previous.kind !== 'symbol' || previous.text === '(' || ENDS_EXPRESSION.test(previous.text)) &&
    !CONTINUES.test(next)
  );
}

function normalised(written: string, language: Language): string {
  const [, prefix = '', quote] = /^(\w*)("""|'''|"|')/.exec(written) ?? [];
  const text = written.replaceAll('\r\n', '\n');
  if (quote === undefined || language === 'Go') return text;
  const content = text.slice(prefix.length + quote.length, -quote.length);
  const unescaped = /r/i.test(prefix)
    ? content
    : content.replaceAll(/\\(["'])|\\[^]/g, (all, mark?: string) => mark ?? all);
  // A formatter swaps the quotes in the holes of an f-string along with its own.
  const plain = /f/i.test(prefix)
    ? unescaped.replaceAll(/\{[^{}]*\}/g, (hole) => hole.replaceAll("'", '"'))
    : unescaped;
  return `${prefix.toLowerCase()}"${plain}"`;
}

/** Leaves out imports and docstrings. */
function withoutDeclarations(tokens: readonly Token[], language: Language): Token[] {
  const partners = partnersOf(tokens);
  const kept: Token[] = [];
  for (let index = 0, token = tokens[0]; token; token = tokens[++index]) {
    const next = tokens[index + 1];
    const isImport =
      (token.text === 'import' && (language === 'Go' || !/^[(.:]$/.test(next?.text ?? ''))) ||
      (token.text === 'from' && language === 'Python');
    const isDocstring =
      language === 'Python' && /^r?"/.test(token.text) && (next === undefined || next.startsStatement || closes(next));
    if (token.startsStatement && (isImport || isDocstring)) index = endOfStatement(tokens, partners, index) - 1;
    else kept.push(token);
  }
  return kept;
}

/** Tells semicolons, trailing commas, and parentheses around a whole value. */
function layoutAmong(
  tokens: readonly Token[],
  partners: ReadonlyMap<number, number>,
  language: Language,
): (index: number) => boolean {
  const commas = new Map<number, number>();
  const open: number[] = [];
  for (const [index, token] of tokens.entries()) {
    if (opens(token)) open.push(index);
    if (closes(token)) open.pop();
    if (token.text === ',') commas.set(open.at(-1) ?? -1, (commas.get(open.at(-1) ?? -1) ?? 0) + 1);
  }
  const followsValue = (opener: number): boolean => {
    const before = tokens[opener - 1];
    return (
      before !== undefined &&
      (before.kind !== 'symbol' || closes(before)) &&
      before.text !== 'in' &&
      !BEFORE_WHOLE_VALUE.test(before.text)
    );
  };
  const isSpare = (opener: number, closer: number): boolean => {
    const after = tokens[closer + 1];
    return (
      closer > opener + 1 &&
      !commas.has(opener) &&
      !tokens[opener]?.startsStatement &&
      BEFORE_WHOLE_VALUE.test(tokens[opener - 1]?.text ?? '') &&
      (language === 'Python' || !/^(if|while)$/.test(tokens[opener - 1]?.text ?? '')) &&
      (after === undefined || after.startsStatement || after.text === ';' || AFTER_WHOLE_VALUE.test(after.text))
    );
  };
  return (index) => {
    const text = tokens[index]?.text;
    if (text === '(' || text === ')') {
      const partner = partners.get(index) ?? index;
      return isSpare(Math.min(index, partner), Math.max(index, partner));
    }
    if (text !== ',' || !closes(tokens[index + 1])) return text === ';';
    const opener = partners.get(index + 1) ?? 0;
    // In Python, that comma makes a tuple of one.
    return !(
      language === 'Python' &&
      tokens[opener]?.text === '(' &&
      commas.get(opener) === 1 &&
      !followsValue(opener)
    );
  };
}
