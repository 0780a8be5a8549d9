import { KclError, KclUnsupportedError } from '../errors.ts';
import { unitSize } from '../units.ts';
import type { Constant } from './ast.ts';
import type { Token } from './lexer.ts';

const NUMBER = /^(?:(0x[\da-fA-F]+|0o[0-7]+|0b[01]+|\d+)|(\d+(?:\.\d*)?(?:[eE][-+]?\d+)?))([a-zA-Z]*)$/;

export function numberConstant(token: Token): Constant {
  const [, integer, float, suffix] = NUMBER.exec(token.text.replaceAll('_', '')) ?? [];
  if (float !== undefined) {
    if (suffix) throw new KclUnsupportedError(`a unit after a fraction, as in ${token.text}, is not supported`, token);
    return { kind: 'float', value: Number(float), at: token };
  }
  if (integer === undefined || /^0\d*[89]/.test(integer)) {
    throw new KclError('InvalidSyntax', `invalid number '${token.text}'`, token);
  }
  const value = BigInt(integer.replace(/^0(?=\d)/, '0o'));
  if (BigInt.asIntN(64, value) !== value) {
    throw new KclError('InvalidSyntax', `${token.text} does not fit in a 64 bit integer`, token);
  }
  if (!suffix) return { kind: 'constant', value: value > Number.MAX_SAFE_INTEGER ? value : Number(value), at: token };
  if (unitSize(suffix) === undefined) {
    throw new KclError('InvalidSyntax', `invalid int binary suffix '${suffix}'`, token);
  }
  return { kind: 'unit', count: Number(value), suffix, at: token };
}

/** Where the code between `${` and `}` lies in the source. */
export interface Hole {
  readonly start: number;
  readonly end: number;
}

/** The text of a string token, cut at its interpolations. */
export function stringParts(token: Token): (string | Hole)[] {
  const isRaw = /^[rR]/.test(token.text);
  const quoteLength = /^[rR]?("""|''')/.test(token.text) ? 3 : 1;
  const bodyStart = quoteLength + Number(isRaw);
  const written = token.text.slice(bodyStart, -quoteLength);
  const decoded = isRaw ? written : decodeEscapes(written, token);
  const text = quoteLength === 3 && !token.source.isLegacy ? dedent(decoded) : decoded;
  return isRaw ? [text] : cutAtHoles(text, written, token.offset + bodyStart, token);
}

/** Literal pieces come from the decoded text and code from the text as written. A hole ends at its first `}`. */
function cutAtHoles(text: string, written: string, sourceOffset: number, token: Token): (string | Hole)[] {
  const parts: (string | Hole)[] = [];
  let textDone = 0;
  let writtenDone = 0;
  for (;;) {
    const textOpen = text.indexOf('${', textDone);
    const writtenOpen = written.indexOf('${', writtenDone);
    if (textOpen < 0 || writtenOpen < 0) return [...parts, text.slice(textDone)];
    const textClose = text.indexOf('}', textOpen);
    const writtenClose = written.indexOf('}', writtenOpen);
    if (textClose < 0 || writtenClose < 0) throw new KclError('InvalidSyntax', "this string's '${' has no '}'", token);
    if (written[writtenOpen - 1] === '\\') {
      parts.push(text.slice(textDone, textClose + 1).replaceAll('\\$', () => '$'));
    } else {
      parts.push(text.slice(textDone, textOpen), {
        start: sourceOffset + writtenOpen + 2,
        end: sourceOffset + writtenClose,
      });
    }
    textDone = textClose + 1;
    writtenDone = writtenClose + 1;
  }
}

const ESCAPE = /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})|([^]))/g;
const ESCAPED: Readonly<Record<string, string>> = {
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

function decodeEscapes(written: string, token: Token): string {
  return written.replace(ESCAPE, (whole, octal?: string, hex?: string, letter?: string) => {
    if (octal !== undefined) return String.fromCodePoint(Number.parseInt(octal, 8));
    const codePoint = Number.parseInt(hex?.slice(1) ?? '', 16);
    if (codePoint <= 0x10ffff) return String.fromCodePoint(codePoint).toWellFormed();
    if (letter === 'N') throw new KclUnsupportedError('the escape \\N{name} is not supported', token);
    if (letter === undefined || 'xuU'.includes(letter)) {
      throw new KclError('InvalidSyntax', `invalid escape '${whole}'`, token);
    }
    return ESCAPED[letter] ?? whole;
  });
}

/** A triple-quoted string loses an empty first line and the indentation that its lines share. */
function dedent(text: string): string {
  const lines = text.split('\n');
  const indentOf = (line: string): number => line.search(/[^ \t]|$/);
  const shared = lines
    .filter((line, index) => line.trim() !== '' || (line !== '' && index === lines.length - 1))
    .reduce((least, line) => Math.min(least, indentOf(line)), Number.POSITIVE_INFINITY);
  if (lines.length > 1 && lines[0] === '') lines.shift();
  if (!Number.isFinite(shared)) return lines.join('\n');
  return lines.map((line) => line.slice(Math.min(shared, indentOf(line)))).join('\n');
}
