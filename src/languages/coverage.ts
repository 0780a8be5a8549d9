import type { Json } from '../manifests/json.ts';
import { groupBy } from '../support/group-by.ts';
import { remembered } from '../support/remembered.ts';

/** What one run did with its code. Each language has its own kind of `Place`. */
export interface Coverage<Place> {
  /** Undefined where the run says nothing either way, as of a map that it did not use as a table. */
  readonly reached: ReadonlyMap<Part<Place>, boolean | undefined>;
  readonly comparisons: readonly Comparison<Place>[];
}

/** A line of code, or something that may or may not happen on one. All runs of that code share the object. */
export interface Part<Place> {
  /**
   * A `comparison` is a condition that turns on a particular value, and a `guard` one that has code of its own behind it
   * on the same line. An `operand` is evaluated or chosen only sometimes. An `entry` of a table is looked up, and a
   * `variable` is used.
   */
  readonly kind: 'line' | 'condition' | 'comparison' | 'guard' | 'operand' | 'entry' | 'variable';
  readonly at: Place;
  /** The last place of its code, which may be on a later line. */
  readonly end: Place;
  /** Of all but a line. */
  readonly code?: string | undefined;
  /** Of any kind of condition. */
  readonly outcome?: boolean | undefined;
  /** The code of the conditions that alone decide whether it is reached. None in a loop, or in code that is called. */
  readonly conditions?: readonly string[] | undefined;
  /** It cannot be reached if any one of these is impossible. Unlike `conditions`, they are not all that it takes. */
  readonly needs?: readonly Need[] | undefined;
  /** It is in a definition that nothing refers to, so no input can make it run. */
  readonly isDead?: boolean | undefined;
}

/** That a condition has an outcome, that a loop has an item, or that one of the keys which a table is asked for is `key`. */
export type Need =
  | { readonly kind: 'outcome'; readonly code: string; readonly outcome: boolean }
  | { readonly kind: 'item'; readonly code: string }
  | { readonly kind: 'key'; readonly key: string; readonly askedFor: readonly string[] };

/** A line may have code of several blocks on it. */
export function needsOfAll([first = [], ...others]: readonly (readonly Need[] | undefined)[]): Need[] {
  return first.filter((need) => others.every((needs) => needs?.includes(need)));
}

/** How a value must stand to what is wanted. It `includes` an item, and `version` wants a range. */
export type Test = 'equals' | 'order' | 'prefix' | 'suffix' | 'contains' | 'includes' | 'pattern' | 'version';

/** A value that the code tested, and what it was looking for. */
export interface Comparison<Place> {
  readonly at: Place;
  readonly test: Test;
  readonly value: Json;
  readonly wanted: readonly Json[];
}

export const NO_COVERAGE: Coverage<never> = { reached: new Map(), comparisons: [] };

/** A loop may compare many values in one place, and the first few tell as much as all. */
export const SAMPLES_PER_PLACE = 12;

export function linesOf<Place>({ reached }: Coverage<Place>, { ran }: { readonly ran: boolean }): Place[] {
  return [...reached].flatMap(([{ kind, at }, isReached]) => (kind === 'line' && isReached === ran ? [at] : []));
}

/** Gives coverage other places. `convert` must always give the same for one `owner`, whose runs then share their parts. */
export class Relocator<From, To> {
  readonly #byOwner = new WeakMap<object, WeakMap<Part<From>, Part<To>>>();

  relocate({ reached, comparisons }: Coverage<From>, owner: object, convert: (place: From) => To): Coverage<To> {
    const known = remembered(this.#byOwner, owner, () => new WeakMap<Part<From>, Part<To>>());
    const converted = ({ kind, at, end, code, outcome, conditions, needs, isDead }: Part<From>): Part<To> => ({
      kind,
      at: convert(at),
      end: convert(end),
      code,
      outcome,
      conditions,
      needs,
      isDead,
    });
    const parts = new Map<Part<To>, boolean | undefined>();
    for (const [part, isReached] of reached) parts.set(remembered(known, part, converted), isReached);
    return {
      reached: parts,
      comparisons: comparisons.map(({ at, test, value, wanted }) => ({ at: convert(at), test, value, wanted })),
    };
  }
}

/** A comparison with one of these only asks whether something is there. */
export function isTrivial(constant: unknown, test: Test): boolean {
  return !constant || constant === true || (test === 'order' && constant === 1);
}

/** A place where code reads a variable. */
export interface Mention {
  readonly name: string;
  /** The variable whose value it helps to make, if that is all it does. */
  readonly within: string | undefined;
}

/** For each variable that some code reads, whether its value went anywhere in this run. */
export function usesOf<Item extends Mention>(
  mentions: readonly Item[],
  hasRun: (mention: Item) => boolean,
): Map<string, boolean> {
  const others = mentions.filter(({ name, within }) => name !== within);
  const uses = new Map(others.map(({ name }) => [name, false]));
  const feeding = groupBy(others.filter(hasRun), ({ within }) =>
    within !== undefined && uses.has(within) ? within : undefined,
  );
  const used = new Set<string | undefined>([undefined]);
  for (const consumer of used) {
    for (const { name } of feeding.get(consumer) ?? []) {
      uses.set(name, true);
      used.add(name);
    }
  }
  return uses;
}
