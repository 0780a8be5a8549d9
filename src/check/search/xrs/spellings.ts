import { exampleOf } from '../../../diagnostics/mocks/pattern-example.ts';
import { FREE_TEXT } from './samples.ts';

const PATTERN = /^\^|\$$|\.[*+]|\\|\|/;
const VERSION_RANGE = /^[<>=~^]+v?(\d+(?:\.\d+)*)(-0)?$/;
const ALTERNATIVES = /\((?:\?:)?([^()|]+(?:\|[^()|]+)+)\)/;

/** Text that passes a test which names `constant`. That may be a whole value, a prefix, a suffix, a pattern or a range. */
export function textsLike(constant: string): string[] {
  const version = VERSION_RANGE.exec(constant)?.[1];
  if (version !== undefined) return [version.includes('.') ? version : `${version}.0`];
  if (PATTERN.test(constant)) {
    const choices = ALTERNATIVES.exec(constant)?.[1]?.split('|');
    const patterns = choices?.map((choice) => constant.replace(ALTERNATIVES, () => choice)) ?? constant.split('|');
    return patterns.map(exampleOf).flatMap(completed);
  }
  return completed(constant);
}

/** Text that starts or ends with a separator is mostly a part of a value. */
function completed(text: string): string[] {
  const ending = /\d\.$/.test(text) ? '0' : FREE_TEXT;
  return [...new Set([text.replace(/^(?=[-_./]\w)/, FREE_TEXT).replace(/(?<=\w[-_./])$/, ending), text])];
}

/** Long enough to be cut, and short enough for a name with a suffix. */
export const lengthened = (text: string): string => text.padEnd(48, 'x');

/** The same text with a capital in it, and a long one. */
export const respelt = (text: string): string[] => [
  text.replace(/[a-z](?=[^a-z]*$)/, (last) => last.toUpperCase()),
  lengthened(text),
];
