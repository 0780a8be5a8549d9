import type { Json } from '../../../manifests/json.ts';
import type { Comparison, Test } from '../../coverage.ts';
import { toText } from '../../go/bytes.ts';
import { Boxed, integerOf, Slice, StringMap, toJson, type Value } from '../../go/value.ts';

/** The functions that compare values, and the result which means that they matched. */
export const TESTS: ReadonlyMap<string, { readonly test: Test; readonly onMatch: boolean }> = new Map(
  Object.entries<Test>({
    eq: 'equals',
    ne: 'equals',
    deepEqual: 'equals',
    lt: 'order',
    le: 'order',
    gt: 'order',
    ge: 'order',
    has: 'includes',
    mustHas: 'includes',
    hasPrefix: 'prefix',
    hasSuffix: 'suffix',
    contains: 'contains',
    regexMatch: 'pattern',
    mustRegexMatch: 'pattern',
    semverCompare: 'version',
  }).map(([name, test]) => [name, { test, onMatch: name !== 'ne' }]),
);

type Sample = Omit<Comparison<never>, 'at'>;

/** Either side of an equation may be the one that came from the data. */
export function samplesOf(test: Test, given: readonly Value[]): Sample[] {
  const [first = null, ...others] = given.map(plain);
  const [second = null] = others;
  if (test === 'equals' || test === 'order')
    return [{ test, value: first, wanted: others }, ...others.map((value) => ({ test, value, wanted: [first] }))];
  const ofItems: Sample[] =
    test === 'includes' && Array.isArray(second) ? [{ test: 'equals', value: first, wanted: second }] : [];
  return [{ test, value: second, wanted: [first] }, ...ofItems];
}

/** Maps and values of other types are compared by nothing that an XR could spell. */
function plain(value: Value): Json {
  if (value instanceof Slice) return value.items.map(plain);
  return value instanceof Boxed && integerOf(value) === undefined ? null : toJson(value);
}

/** A look-up of one key, with the place of that key among the function's arguments. */
export interface LookUp {
  readonly map: StringMap;
  readonly key: string;
  readonly argument: number;
}

export const LOOK_UPS: ReadonlySet<string> = new Set(['index', 'get', 'hasKey', 'dig', 'pluck']);

export function lookUpsBy(name: string, given: readonly Value[]): LookUp[] {
  if (!LOOK_UPS.has(name)) return [];
  const descend = (start: Value | undefined, first: number, end: number): LookUp[] => {
    const key = given[first];
    if (first >= end || !(start instanceof StringMap) || typeof key !== 'string') return [];
    return [{ map: start, key, argument: first }, ...(first + 1 < end ? descend(start.get(key), first + 1, end) : [])];
  };
  if (name === 'dig') return descend(given.at(-1), 0, given.length - 2);
  return name === 'pluck' ? given.slice(1).flatMap((map) => descend(map, 0, 1)) : descend(given[0], 1, given.length);
}

export const sampleOfLookUp = ({ map, key }: LookUp): Sample => ({
  test: 'equals',
  value: toText(key),
  wanted: map.keys().map(toText),
});
