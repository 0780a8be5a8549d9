import { own } from '../../../manifests/json.ts';
import { UnsupportedError } from '../../../support/errors.ts';
import { quoteMeta } from '../../go/regexp.ts';
import { monthNames, weekdayNames } from '../../go/time-calendar.ts';
import type { Run } from '../runtime/run.ts';
import { asText, Float } from '../runtime/values.ts';
import { type Members, native } from './native.ts';

/** The clock is the run's fixed one, in UTC like a function's container. */
export function datetime(): Members {
  return {
    ticks: native([], (_, run) => new Float(Number(formatNow('%s', run)))),
    date: native([], (_, run) => formatNow('%F %T', run)),
    today: native([], (_, run) => formatNow('%F %T.%s', run)),
    now: native(['format?'], ([layout = '%a %b %d %T %Y'], run) => formatNow(asText(layout), run)),
    validate: native(['date', 'format'], ([text, layout]) => isWrittenAs(asText(text), asText(layout))),
    is_rfc3339: native(['date'], ([text]) => isTimestamp(asText(text))),
    is_iso8601: native(['date'], ([text]) => isTimestamp(asText(text)) || DURATION.test(asText(text))),
  };
}

const AMOUNT = '\\d+(?:\\.\\d+)?';
const amounts = (letters: string): string => [...letters].map((letter) => `(?:${AMOUNT}${letter})?`).join('');
const DURATION = new RegExp(`^P(?!$)${amounts('YMWD')}(?:T(?=\\d)${amounts('HMS')})?$`);

/** One `%` directive of strftime. */
interface Directive {
  readonly write: (date: Date) => string;
  readonly pattern: string;
}

function numeric(width: number, pattern: string, read: (date: Date) => number, padding = '0'): Directive {
  return { write: (date) => String(read(date)).padStart(width, padding), pattern: ` *(?:${pattern})` };
}

function worded(names: readonly string[], length: number | undefined, read: (date: Date) => number): Directive {
  const pattern = names.flatMap((name) => [name, name.slice(0, 3)]).join('|');
  return { write: (date) => names[read(date)]?.slice(0, length) ?? '', pattern };
}

const DAY = '3[01]|[12]\\d|0?[1-9]';
const DIRECTIVES: Readonly<Record<string, Directive>> = {
  Y: numeric(4, '\\d{1,4}', (date) => date.getUTCFullYear()),
  y: numeric(2, '\\d{1,2}', (date) => date.getUTCFullYear() % 100),
  m: numeric(2, '1[0-2]|0?[1-9]', (date) => date.getUTCMonth() + 1),
  d: numeric(2, DAY, (date) => date.getUTCDate()),
  e: numeric(2, DAY, (date) => date.getUTCDate(), ' '),
  H: numeric(2, '2[0-3]|[01]?\\d', (date) => date.getUTCHours()),
  I: numeric(2, '1[0-2]|0?[1-9]', (date) => date.getUTCHours() % 12 || 12),
  M: numeric(2, '[0-5]?\\d', (date) => date.getUTCMinutes()),
  S: numeric(2, '60|[0-5]?\\d', (date) => date.getUTCSeconds()),
  f: numeric(9, '\\d{1,9}', (date) => date.getUTCMilliseconds() * 1e6),
  s: numeric(1, '\\d+', (date) => Math.floor(date.getTime() / 1000)),
  B: worded(monthNames, undefined, (date) => date.getUTCMonth()),
  b: worded(monthNames, 3, (date) => date.getUTCMonth()),
  A: worded(weekdayNames, undefined, (date) => date.getUTCDay()),
  a: worded(weekdayNames, 3, (date) => date.getUTCDay()),
  p: worded(['AM', 'PM'], undefined, (date) => Number(date.getUTCHours() >= 12)),
  z: { write: () => '+0000', pattern: '[-+]\\d\\d:?\\d\\d' },
  Z: { write: () => '+00:00', pattern: '\\S*' },
  '%': { write: () => '%', pattern: '%' },
};
const SHORTHANDS: Readonly<Record<string, string>> = { F: '%Y-%m-%d', T: '%H:%M:%S', R: '%H:%M', D: '%m/%d/%y' };

function expand(
  layout: string,
  directive: (found: Directive, letter: string) => string,
  literal: (text: string) => string,
): string {
  return layout.replace(/%(.?)|[^%]+/gs, (piece, letter?: string) => {
    if (letter === undefined) return literal(piece);
    const shorthand = own(SHORTHANDS, letter);
    if (shorthand !== undefined) return expand(shorthand, directive, literal);
    const found = own(DIRECTIVES, letter);
    if (!found) throw new UnsupportedError(`the date format ${layout} is not supported, because of ${piece}`);
    return directive(found, letter);
  });
}

function formatNow(layout: string, run: Run): string {
  const now = new Date(run.now);
  return expand(layout, ({ write }) => write(now), String);
}

/** What each directive of the layout matched, by its letter. Empty if the text does not fit. */
function readParts(text: string, layout: string): ReadonlyMap<string, string | undefined> {
  const letters: string[] = [];
  const capture = ({ pattern }: Directive, letter: string): string => {
    letters.push(letter);
    return `(${pattern})`;
  };
  const source = expand(layout, capture, (literal) => quoteMeta(literal).replace(/\s+/g, '\\s*'));
  const match = new RegExp(`^${source}$`, 'i').exec(text);
  return new Map(match ? letters.map((letter) => [letter, match[letters.indexOf(letter) + 1]]) : []);
}

/** The layout must give a whole date or a whole time of day, and the date must be on the calendar. */
function isWrittenAs(text: string, layout: string): boolean {
  const parts = readParts(text, layout);
  const year = parts.get('Y') ?? parts.get('y');
  const month = parts.get('m') ?? parts.get('b') ?? parts.get('B');
  const day = parts.get('d') ?? parts.get('e');
  if (year !== undefined && month !== undefined && day !== undefined)
    return isOnCalendar(Number(year), month, Number(day));
  return parts.has('s') || ((parts.has('H') || parts.has('I')) && parts.has('M'));
}

/** The month is a number, a name or the start of a name. */
function isOnCalendar(year: number, writtenMonth: string, day: number): boolean {
  const named = monthNames.findIndex((name) => name.toLowerCase().startsWith(writtenMonth.toLowerCase()));
  const month = named < 0 ? Number(writtenMonth) - 1 : named;
  // The calendar repeats every 400 years, and `Date` would take a year below 100 for one of the 1900s.
  return new Date(Date.UTC(2000 + (year % 400), month, day)).getUTCDate() === day;
}

function isTimestamp(text: string): boolean {
  const [, date, time] =
    /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)?(?:Z|[-+](?:[01]\d|2[0-3]):[0-5]\d)$/i.exec(text) ?? [];
  return isWrittenAs(`${date} ${time}`, '%F %T');
}
