const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WEEKDAYS = 'sun mon tue wed thu fri sat'.split(' ');
const FIELDS: readonly CronField[] = [
  { name: 'minute', least: 0, most: 59 },
  { name: 'hour', least: 0, most: 23 },
  { name: 'day of the month', least: 1, most: 31 },
  { name: 'month', least: 1, most: 12, words: MONTHS },
  { name: 'day of the week', least: 0, most: 6, words: WEEKDAYS },
];
const SHORTHAND = /^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every [-+]?(0|([\d.]+(ns|[uµμm]?s|m|h))+))$/;

interface CronField {
  readonly name: string;
  readonly least: number;
  readonly most: number;
  readonly words?: readonly string[];
}

/** Why Crossplane cannot read the schedule of a CronOperation. A time zone is taken on trust. */
export function mistakeInSchedule(written: string): string | undefined {
  const schedule = written.replace(/^(CRON_)?TZ=\S* +/, '');
  if (schedule.startsWith('@')) return SHORTHAND.test(schedule) ? undefined : `"${schedule}" is unknown`;
  const parts = schedule.split(/\s+/).filter(Boolean);
  if (parts.length !== FIELDS.length) return `it has ${parts.length} fields, not ${FIELDS.length}`;
  const wrong = FIELDS.find((field, index) => parts[index]?.split(',').some((range) => range && !fits(range, field)));
  return wrong && `the ${wrong.name} must be within ${wrong.least}-${wrong.most}`;
}

function fits(range: string, { least, most, words = [] }: CronField): boolean {
  const [, from, to = from, step = '1'] = /^([*?]|\w+)(?:-(\w+))?(?:\/(\d+))?$/.exec(range.toLowerCase()) ?? [];
  if (from === undefined || Number(step) === 0) return false;
  if (from === '*' || from === '?') return true;
  const numberOf = (text = ''): number => (words.includes(text) ? least + words.indexOf(text) : Number(text));
  return least <= numberOf(from) && numberOf(from) <= numberOf(to) && numberOf(to) <= most;
}
