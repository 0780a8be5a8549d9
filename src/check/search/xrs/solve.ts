import type { Test } from '../../../languages/coverage.ts';
import { quoteMeta } from '../../../languages/go/regexp.ts';
import { isList, isObject, type Json, jsonEqual, own } from '../../../manifests/json.ts';
import { type Clue, SHORTEST_PART } from '../code/clue.ts';
import type { Edit } from './candidate.ts';
import { isSafe, MAX_COUNT, nameOfField } from './fields.ts';
import { FREE_TEXT, resized } from './samples.ts';
import type { Source } from './sources.ts';
import { textsLike } from './spellings.ts';

/*
 * Works back from a comparison to the XR. The value that the code had is looked for among those that it was given, as
 * it is or as a part, and the same relation is applied to the value that it wanted. A wrong guess costs one trial.
 */

type Move = Edit[];

const MAX_SOURCES = 4;
const MAX_TEXT_LENGTH = 300;

/** The moves that would give the code what it wanted, for the sources that its value may have come from. */
export function solutionsFor({ test, value, wanted, line }: Clue, all: readonly Source[]): Move[] {
  const isNamed = (source: Source): number => Number(line.includes(nameOfField(source)));
  const sources = all.toSorted((left, right) => isNamed(right) - isNamed(left));
  const goals = goalsOf(test, value, wanted);
  const ways = typeof value === 'string' ? WAYS_TO_TEXT : typeof value === 'number' ? WAYS_TO_NUMBER : [copied];
  for (const way of ways) {
    const found = sources.map((source) => goals.flatMap((goal) => way(source, value, goal, sources)));
    const solutions = found.filter((moves) => moves.length > 0);
    if (solutions.length > 0) return solutions.slice(0, MAX_SOURCES).flat();
  }
  return [];
}

/** Values that pass the test, or one that fails an equation which holds. An order has some on either side of its limit. */
function goalsOf(test: Test, value: Json, wanted: Json): Json[] {
  if (test === 'includes') return isList(value) && !value.includes(wanted) ? [[...value, wanted]] : [];
  if (typeof wanted === 'number' && test === 'order') return [wanted + 1, wanted, wanted - 1];
  if (typeof wanted !== 'string' || typeof value !== 'string') return value === wanted ? [] : [wanted];
  switch (test) {
    case 'order':
      return [`${wanted}z`, wanted, wanted.slice(0, -1)];
    case 'prefix':
      return value.startsWith(wanted) ? [] : [wanted + FREE_TEXT, wanted + value, wanted];
    case 'suffix':
      return value.endsWith(wanted) ? [] : [FREE_TEXT + wanted, value + wanted, wanted];
    case 'contains':
      return value.includes(wanted) ? [] : [wanted, `${value}${wanted}${FREE_TEXT}`];
    case 'pattern':
      return textsLike(`^${wanted.replace(/^\^/, '')}`);
    case 'version':
      return [...wanted.matchAll(/(\d+)(?:\.(\d+))?(?:\.(\d+))?/g)].flatMap(
        ([, major = '', minor = '0', patch = '0']) => [
          `${major}.${minor}.${patch}`,
          `${Number(major) + 1}.0.0`,
          Number(minor) > 0 ? `${major}.${Number(minor) - 1}.0` : `${Math.max(Number(major) - 1, 0)}.0.0`,
        ],
      );
    case 'equals':
      return [value === wanted ? FREE_TEXT : wanted];
  }
}

/** One way in which code may have made `value` of a source. It gives the move that makes `goal` instead, if it fits. */
type Way = (source: Source, value: Json, goal: Json, all: readonly Source[]) => Move[];

const set = ({ path }: Source, value: Json): Move[] => [[{ path, value }]];

const copied: Way = (source, value, goal) => (jsonEqual(source.value, value) ? set(source, goal) : []);

/** As it is, in another case, as text where it is a number, or as one of a map's keys. */
const respelt: Way = (source, value, goal) => {
  const given = source.value;
  if (typeof value !== 'string' || typeof goal !== 'string') return [];
  if (isObject(given))
    return own(given, value) === undefined ? [] : set(source, { ...given, [goal]: given[value] ?? null });
  if (given === value) return set(source, goal);
  if (typeof given === 'string')
    return given.toLowerCase() === value.toLowerCase() ? set(source, goal.toLowerCase()) : [];
  if (isList(given) || String(given) !== value) return [];
  return typeof given === 'boolean'
    ? set(source, goal === 'true')
    : /^-?\d+$/.test(goal)
      ? set(source, Number(goal))
      : [];
};

/** Joined with other fields and constants, as by `printf`. The longest field stands for all. */
const joined: Way = (source, value, goal, all) => {
  if (typeof value !== 'string' || typeof goal !== 'string' || value.length + goal.length > MAX_TEXT_LENGTH) return [];
  if (typeof source.value !== 'string' || !value.includes(source.value)) return [];
  const parts = all
    .flatMap(({ path, value: text }) =>
      typeof text === 'string' && text.length >= SHORTEST_PART && value.includes(text) ? { path, text } : [],
    )
    .sort((left, right) => right.text.length - left.text.length)
    .slice(0, MAX_SOURCES);
  if (parts[0]?.path !== source.path) return [];
  const pieces = value.split(new RegExp(`(${parts.map(({ text }) => quoteMeta(text)).join('|')})`));
  const holes = pieces.filter((_, index) => index % 2 === 1);
  const pattern = pieces.map((piece, index) => (index % 2 === 1 ? '(.+)' : quoteMeta(piece))).join('');
  const [, ...fillings] = (holes.length <= MAX_SOURCES && new RegExp(`^${pattern}$`).exec(goal)) || [];
  const move = fillings.flatMap((filling, index) => {
    const part = parts.find(({ text }) => text === holes[index]);
    return part ? { path: part.path, value: filling } : [];
  });
  return move.length > 0 ? [move] : [];
};

/** Cut out of a longer text, as by `split` or `trunc`. A number is cut out as its digits. */
const cutOut: Way = (source, value, goal) => {
  const given = source.value;
  if (typeof given !== 'string' || typeof value === 'object' || typeof goal === 'object') return [];
  const [part, other] = [String(value), String(goal)];
  const isWord = given.split(/[^A-Za-z\d]+/).includes(part) || given.match(/\d+/g)?.includes(part);
  const fits = isWord || (part.length >= SHORTEST_PART && given.includes(part));
  return fits
    ? set(
        source,
        given.replace(part, () => other),
      )
    : [];
};

const counted: Way = (source, value, goal) => {
  const given = source.value;
  if (typeof goal !== 'number') return [];
  if (given === value) return isSafe(goal, nameOfField(source)) ? set(source, goal) : [];
  if (!(isList(given) || typeof given === 'string') || given.length !== value || !Number.isInteger(goal) || goal < 0)
    return [];
  if (!isList(given)) return goal > MAX_TEXT_LENGTH ? [] : set(source, given.padEnd(goal, 'x').slice(0, goal));
  return goal > MAX_COUNT ? [] : set(source, resized(given, goal));
};

/** Multiplied by a constant, or added to one. */
const calculated: Way = (source, value, goal) => {
  const given = source.value;
  if (typeof given !== 'number' || typeof value !== 'number' || typeof goal !== 'number') return [];
  const scaled = value === 0 ? [] : [Math.ceil, Math.floor].map((round) => round((given * goal) / value));
  return [...new Set([...scaled, given + goal - value])]
    .filter((guess) => isSafe(guess, nameOfField(source)))
    .flatMap((guess) => set(source, guess));
};

const WAYS_TO_TEXT: readonly Way[] = [respelt, joined, cutOut];
const WAYS_TO_NUMBER: readonly Way[] = [(...given) => [...counted(...given), ...cutOut(...given)], calculated];
