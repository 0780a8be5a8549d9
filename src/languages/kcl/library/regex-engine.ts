import { own } from '../../../manifests/json.ts';
import { BoundedCache } from '../../../support/bounded-cache.ts';
import { UnsupportedError } from '../../../support/errors.ts';
import { remembered } from '../../../support/remembered.ts';
import { isAscii } from '../../go/bytes.ts';
import { recovering } from '../../go/errors.ts';
import { compileRegexp, type Match } from '../../go/regexp.ts';

/*
 * KCL's patterns are those of Rust's fancy-regex. Like it, we match in linear time where the pattern allows (RE2), and
 * backtrack only for look-around and back-references (JavaScript's own engine).
 */

export interface Pattern {
  test(text: string): boolean;
  matches(text: string): Match[];
}

const cache = new BoundedCache<Pattern | undefined>(500);

/** What RE2 refuses, and JavaScript takes in the same sense as Rust. Long repetitions are among it. */
const NEEDS_BACKTRACKING = /\(\?<?[=!]|\\[1-9k]|\\u|\d\d\}/;
/** Rust's own: atomic groups, possessive repetition, free spacing, and sets of character classes. */
const UNSUPPORTED = /\(\?>|\(\?[a-z]*x|(?<!\\)[*+?}]\+(?![^[]*\])|&&\[|--\[|\\[hKG]/;

/** Undefined if the pattern is invalid. `subject` is the text that it is for. */
export function compilePattern(written: string, subject: string): Pattern | undefined {
  const source = isAscii(subject) ? written : withUnicodeClasses(written);
  return remembered(cache, source, () => {
    if (UNSUPPORTED.test(source.replaceAll('\\\\', ''))) {
      throw new UnsupportedError(`the regular expression ${written} uses syntax that is not supported`);
    }
    return linear(source) ?? (NEEDS_BACKTRACKING.test(source) ? backtracking(source) : undefined);
  });
}

const UNICODE_CLASSES: Readonly<Record<string, string>> = {
  d: '\\p{Nd}',
  s: '\\t-\\r\\x85\\p{Z}',
  w: '\\p{L}\\p{M}\\p{Nd}\\p{Nl}\\p{Pc}',
};

/** In Rust `\w`, `\d` and `\s` reach beyond ASCII. */
function withUnicodeClasses(source: string): string {
  let isInClass = false;
  return source.replace(/\\.|\[:\w+:\]|[[\]]/gs, (piece) => {
    if (piece.length === 1) isInClass = piece === '[';
    const letter = piece.charAt(1);
    const members = own(UNICODE_CLASSES, letter.toLowerCase());
    const isNegated = letter !== letter.toLowerCase();
    if (/^\\[bB]/.test(piece)) throw new UnsupportedError(`${piece} is not supported on text that is not ASCII`);
    if (members === undefined || (isInClass && isNegated)) return piece;
    return isInClass ? members : `[${isNegated ? '^' : ''}${members}]`;
  });
}

function linear(source: string): Pattern | undefined {
  return recovering<Pattern | undefined>(
    () => compileRegexp(source),
    () => undefined,
  );
}

function backtracking(written: string): Pattern {
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(written) ?? [];
  // In Unicode mode JavaScript refuses a needless escape, and the rest is only spelt differently.
  const source = written.slice(prefix.length).replace(/\(\?P<|\\./gs, (piece) => {
    if (/^\\[^\w\s]$/.test(piece) || piece === '\\_') return `\\u{${piece.charCodeAt(1).toString(16)}}`;
    return { '(?P<': '(?<', '\\A': '(?<![^])', '\\z': '(?![^])' }[piece] ?? piece;
  });
  let compiled: RegExp;
  try {
    compiled = new RegExp(source, `${flags}gu`);
  } catch {
    throw new UnsupportedError(`the regular expression ${written} is invalid, or uses syntax that is not supported`);
  }
  return {
    test: (text) => text.search(compiled) >= 0,
    matches: (text) =>
      [...text.matchAll(compiled)].map((match) => ({
        start: match.index,
        end: match.index + match[0].length,
        groups: [...match],
        named: (name) => match.groups?.[name],
      })),
  };
}
