import { canonicalJson, isList, isObject, type Json, own } from '../manifests/json.ts';
import type { Edit, FieldFacts } from './facts.ts';

/** Shows the reader of a report that Crosscheck made a value up. A made-up id is this and the external name. */
export const MOCK_PREFIX = 'mock-';

/** What a check makes up for a field of an object that the repository lacks. It could be anything. */
const STAND_IN = /example\d{5}/g;

/** Whether an edit forces a replacement. */
export type Forcing = 'yes' | 'maybe' | 'no';

/** Terraform does not tell these from a field that is left out. */
export function isEmpty(value: Json | undefined): boolean {
  return typeof value === 'object' && value !== null ? Object.keys(value).length === 0 : !value;
}

export const itemsOf = (value: Json | undefined): readonly Json[] =>
  isList(value) ? value : value == null ? [] : [value];

export const isMadeUp = (value: Json | undefined): boolean => JSON.stringify(value ?? null).includes(MOCK_PREFIX);

export function forcesOn({ forces }: FieldFacts, edit: Edit): boolean {
  return forces === 'always' || (typeof forces === 'object' && forces.includes(edit));
}

export function isSameValue(facts: FieldFacts, left: Json | undefined, right: Json | undefined): boolean {
  if (isEmpty(left) || isEmpty(right)) return isEmpty(left) && isEmpty(right);
  const [one, other] = [partsOf(facts, left), partsOf(facts, right)];
  return one.length === other.length && one.every((part, index) => part === other[index]);
}

/** For a field of plain values that goes from `was` to `now`. */
export function forcingOf(
  facts: FieldFacts,
  was: Json | undefined,
  now: Json | undefined,
  block: Json | undefined,
): Forcing {
  if (isSameValue(facts, was, now)) return 'no';
  if (facts.condition) return facts.condition(was, now, block) ? 'yes' : 'no';
  if (facts.forces === 'sometimes') return 'maybe';
  const isMove = typeof was === 'string' && typeof now === 'string' && own(facts.moves, was)?.includes(now);
  if (!isMove && facts.forces !== 'always' && !editsOf(facts, was, now).some((edit) => forcesOn(facts, edit)))
    return 'no';
  return mayMeanTheSame(was, now) ? 'maybe' : 'yes';
}

/** Whether a number or a version goes down. */
export function isLower(was: Json | undefined, now: Json | undefined): boolean {
  if (typeof was === 'number' && typeof now === 'number') return now < was;
  return typeof was === 'string' && typeof now === 'string' && now.localeCompare(was, 'en', { numeric: true }) < 0;
}

function editsOf(facts: FieldFacts, was: Json | undefined, now: Json | undefined): Edit[] {
  if (typeof was === 'boolean' || typeof now === 'boolean') return [now ? 'raise' : 'lower'];
  if (was == null || was === '' || (typeof was === 'object' && isEmpty(was))) return ['set'];
  if (now == null || now === '' || (typeof now === 'object' && isEmpty(now))) return ['unset'];
  if (typeof was !== 'object' && typeof now !== 'object') return [isLower(was, now) ? 'lower' : 'raise'];
  const [before, after] = [new Set(partsOf(facts, was)), new Set(partsOf(facts, now))];
  const edits: Edit[] = [...after].some((part) => !before.has(part)) ? ['raise'] : [];
  return [...before].some((part) => !after.has(part)) ? [...edits, 'lower'] : edits;
}

/** A made-up value may stand for the one that is written out, and providers often take a name for a full path to it. */
function mayMeanTheSame(was: Json | undefined, now: Json | undefined): boolean {
  if (isEmpty(was) || isEmpty(now) || itemsOf(was).length !== itemsOf(now).length) return false;
  if (isMadeUp(was) !== isMadeUp(now) || standInsIn(was) !== standInsIn(now)) return true;
  return typeof was === 'string' && typeof now === 'string' && (was.endsWith(`/${now}`) || now.endsWith(`/${was}`));
}

const standInsIn = (value: Json | undefined): string | undefined => JSON.stringify(value).match(STAND_IN)?.join();

function partsOf(facts: FieldFacts, value: Json | undefined): string[] {
  if (isObject(value))
    return Object.entries(value)
      .map(([key, member]) => `${key}=${spelling(facts, member)}`)
      .sort();
  const parts = itemsOf(value).map((item) => spelling(facts, item));
  return facts.unordered ? [...new Set(parts)].sort() : parts;
}

/** One spelling for the values that a provider takes to be the same. An id is mostly the external name. */
function spelling({ caseless }: FieldFacts, value: Json): string {
  if (typeof value !== 'string') return canonicalJson(value);
  if (value.startsWith(MOCK_PREFIX)) return value.slice(MOCK_PREFIX.length);
  if (caseless) return value.toLowerCase().replaceAll(' ', '');
  try {
    return /^\s*[[{]/.test(value) ? canonicalJson(JSON.parse(value) as Json) : value;
  } catch {
    return value;
  }
}
