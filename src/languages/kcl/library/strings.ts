import { own } from '../../../manifests/json.ts';
import { toBytes } from '../../go/bytes.ts';
import { lazyUnicodePattern } from '../../lazy.ts';
import { titleCharacter } from '../../text/case.ts';
import { isWhiteSpace, trimWhere } from '../../text/white-space.ts';
import { fail } from '../errors.ts';
import { spendInBulk } from '../runtime/limits.ts';
import { display, joinText } from '../runtime/text.ts';
import { asText, Callable, elementsOf, isTruthy, type Keywords, numberOf, type Value } from '../runtime/values.ts';
import { format } from './format.ts';

type Method = (text: string, args: Value[], keywords: Keywords) => Value;

const casedRun = lazyUnicodePattern(String.raw`[\p{Lowercase}\p{Uppercase}\p{Lt}]+`);
const alphanumeric = lazyUnicodePattern(String.raw`^[\p{Alphabetic}\p{N}]+$`, 'u');
const alphabetic = lazyUnicodePattern(String.raw`^\p{Alphabetic}+$`, 'u');
const lowercase = lazyUnicodePattern(String.raw`\p{Lowercase}`, 'u');
const uppercase = lazyUnicodePattern(String.raw`\p{Uppercase}`, 'u');
const capitalised = lazyUnicodePattern(String.raw`^\P{Lowercase}\p{Lowercase}*$`, 'u');

const METHODS: Readonly<Record<string, Method>> = {
  lower: (text) => text.toLowerCase(),
  upper: (text) => text.toUpperCase(),
  capitalize: (text) =>
    text.replace(/^(.)(.*)$/su, (_, first: string, rest: string) => first.toUpperCase() + rest.toLowerCase()),
  title,
  chars: (text) => [...text],
  format,
  join: (text, [items]) => joinText(elementsOf(items).map(display), text),
  replace,
  removeprefix: (text, [prefix]) => (text.startsWith(asText(prefix)) ? text.slice(asText(prefix).length) : text),
  removesuffix: (text, [suffix]) =>
    text.endsWith(asText(suffix)) ? text.slice(0, text.length - asText(suffix).length) : text,
  strip: (text, [characters]) => trimWhere([...text], (character) => isStripped(character, characters)),
  lstrip: (text, [characters]) => stripStart(text, characters),
  rstrip: (text, [characters]) => stripEnd(text, characters),
  split: (text, [separator, count], keywords) =>
    split(text, separator ?? keywords?.get('sep'), limitOf(count ?? keywords?.get('maxsplit'))),
  rsplit: (text, [separator, count], keywords) =>
    splitFromEnd(text, separator ?? keywords?.get('sep'), limitOf(count ?? keywords?.get('maxsplit'))),
  splitlines: (text, [keepsEnds], keywords) => splitLines(text, isTruthy(keepsEnds ?? keywords?.get('keepends'))),
  startswith: searching(false, (within, sought) => within.startsWith(sought)),
  endswith: searching(false, (within, sought) => within.endsWith(sought)),
  count: searching(0, (within, sought) => cut(within, sought).length - 1),
  find: searching(-1, (within, sought, start) => offsetBy(start, within.indexOf(sought))),
  rfind: searching(-1, (within, sought, start) => offsetBy(start, within.lastIndexOf(sought))),
  index: (text, args) => mustBeFound(METHODS.find?.(text, args, undefined)),
  rindex: (text, args) => mustBeFound(METHODS.rfind?.(text, args, undefined)),
  isalnum: (text) => alphanumeric().test(text),
  isalpha: (text) => alphabetic().test(text),
  isdigit: (text) => /^[\d⁰¹²³⁴-⁹]+$/.test(text),
  isspace: (text) =>
    text !== '' && [...text].every((character) => isWhiteSpace(character) || /[\x1c-\x1f]/.test(character)),
  islower: (text) => lowercase().test(text) && !uppercase().test(text),
  isupper: (text) => uppercase().test(text) && !lowercase().test(text),
  istitle: (text) => text.match(casedRun())?.every((word) => capitalised().test(word)) ?? false,
};

export function stringMethod(text: string, name: string): Callable | undefined {
  const method = own(METHODS, name);
  if (!method) return undefined;
  return new Callable((args, keywords) => {
    spendInBulk(text.length);
    return method(text, args, keywords);
  });
}

function title(text: string): string {
  return text.replace(casedRun(), (word) => {
    const [first = ''] = word;
    const [capital = '', ...spelledOut] = first.toUpperCase();
    const staysOrGrows = capital === first || spelledOut.length > 0;
    return (
      (staysOrGrows ? capital : titleCharacter(first)) + (spelledOut.join('') + word.slice(first.length)).toLowerCase()
    );
  });
}

/** A count that is left out or negative means no limit. */
function limitOf(count: Value): number {
  const limit = numberOf(count) ?? -1;
  return limit < 0 ? Number.POSITIVE_INFINITY : limit;
}

/** An empty separator is found before and after every character. */
function cut(text: string, separator: string): string[] {
  return separator === '' ? ['', ...text, ''] : text.split(separator);
}

function cutAtMost(text: string, separator: string, limit: number): string[] {
  const pieces = cut(text, separator);
  return pieces.length <= limit ? pieces : [...pieces.slice(0, limit), pieces.slice(limit).join(separator)];
}

function replace(text: string, args: readonly Value[]): string {
  if (args.length < 2) fail(`replace() expects 2 arguments, found ${args.length}`);
  const [from, to, count] = args;
  return joinText(cutAtMost(text, asText(from), limitOf(count)), asText(to));
}

function split(text: string, separator: Value, limit: number): string[] {
  if (separator != null) return cutAtMost(text, asText(separator), limit);
  const words = [...text.matchAll(/[^ \t-\r]+/g)];
  const rest = words[limit];
  return [...words.slice(0, limit).map(([word]) => word), ...(rest ? [text.slice(rest.index)] : [])];
}

function splitFromEnd(text: string, separator: Value, limit: number): string[] {
  const mirror = (piece: string): string => [...piece].reverse().join('');
  return split(mirror(text), separator == null ? null : mirror(asText(separator)), limit)
    .map(mirror)
    .reverse();
}

function splitLines(text: string, keepsEnds: boolean): string[] {
  const lines = text.match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? [];
  return keepsEnds ? lines : lines.map((line) => line.replace(/[\r\n]/g, ''));
}

function isStripped(character: string, characters: Value): boolean {
  return characters == null ? isWhiteSpace(character) : asText(characters).includes(character);
}

function stripStart(text: string, characters: Value): string {
  const all = [...text];
  const first = all.findIndex((character) => !isStripped(character, characters));
  return first < 0 ? '' : all.slice(first).join('');
}

function stripEnd(text: string, characters: Value): string {
  const all = [...text];
  return all.slice(0, all.findLastIndex((character) => !isStripped(character, characters)) + 1).join('');
}

/** A method that takes `(sought, start, end)`. Its positions count UTF-8 bytes. */
function searching(ifBackwards: Value, search: (within: string, sought: string, start: number) => Value): Method {
  return (text, [sought, from, to]) => {
    if (typeof sought !== 'string') return fail('a string can be searched only for a string');
    const bytes = toBytes(text);
    const resolve = (bound: number): number => (bound < 0 ? Math.max(0, bound + bytes.length) : bound);
    const start = resolve(numberOf(from) ?? 0);
    const end = Math.min(resolve(numberOf(to) ?? bytes.length), bytes.length);
    return start > end ? ifBackwards : search(bytes.slice(start, end), toBytes(sought), start);
  };
}

function offsetBy(start: number, found: number): number {
  return found < 0 ? found : start + found;
}

function mustBeFound(position: Value): Value {
  return position === -1 ? fail('substring not found') : position;
}
